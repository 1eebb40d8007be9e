// Fitting theta to one design, by its marginal likelihood and a gamma prior.
#pragma once

#include <cfloat>
#include <cmath>

#include "emulator/ascent.hpp"
#include "emulator/local_system.hpp"

namespace brink::emulator {

/// Spreads theta_of(i), one value or one for each input, over the inputs.
template <class Team, class ThetaOf>
BRINK_PORTABLE void set_theta(Team& team, const Model& model, const DesignSpace& space,
                              const ThetaOf& theta_of) {
  team.for_each(model.dimensions,
                [&](int d) { space.inverse_theta[d] = 1 / theta_of(model.theta_count == 1 ? 0 : d); });
}

/// Σ over outputs of −(n log ψ + log |K|)/2, plus the log prior; and its gradient with respect to log θ.
template <class Team>
BRINK_PORTABLE double log_posterior(Team& team, const LocalSystem& system, const double* log_theta,
                                    double* gradient) {
  const Model& model = system.model;
  const DesignSpace& space = system.space;
  const int n = model.size;
  set_theta(team, model, space, [&](int i) { return std::exp(log_theta[i]); });
  system.assemble(team);
  const double log_determinant = system.invert(team);

  // An output that is zero on the whole design says nothing about theta.
  double value = 0;
  for (int o = 0; o < model.output_count; ++o) {
    if (space.psi[o] > DBL_MIN) value -= (n * std::log(space.psi[o]) + log_determinant) / 2;
  }

  // ∂/∂log θ_d = Σ_{i>j} (n a_i a_j/ψ − K⁻¹_ij) K_ij (x_id − x_jd)²/θ_d, where a = K⁻¹Y.
  team.for_each_below_diagonal(n, [&](int i, int j) {
    double weight = 0;
    for (int o = 0; o < model.output_count; ++o) {
      const int a = system.output_column(o);
      if (space.psi[o] > DBL_MIN)
        weight += n * space.at(i, a) * space.at(j, a) / space.psi[o] - space.at(i, j);
    }
    space.at(i, j) = weight * system.correlation_with(i, system.point(j));
  });
  const int inputs_per_theta = model.dimensions / model.theta_count;
  for (int t = 0; t < model.theta_count; ++t) {
    const double slope = team.sum(n, [&](int i) {
      double sum = 0;
      for (int d = t; d < t + inputs_per_theta; ++d) {
        for (int j = 0; j < i; ++j) sum += space.at(i, j) * square(system.point(i)[d] - system.point(j)[d]);
      }
      return sum;
    });
    const double theta = std::exp(log_theta[t]);
    value += (model.prior.shape - 1) * log_theta[t] - model.prior.rate * theta;
    team.once([&] { gradient[t] = slope / theta + (model.prior.shape - 1) - model.prior.rate * theta; });
  }
  return value;
}

/// Moves theta uphill to a maximum of the posterior within the bounds.
template <class Team>
BRINK_PORTABLE void fit_theta(Team& team, const LocalSystem& system, double* theta) {
  const Model& model = system.model;
  const ThetaBounds bounds = model.bounds;
  const auto bounded = [&](double value) { return std::fmin(bounds.upper, std::fmax(bounds.lower, value)); };

  Ascent ascent(model.theta_count, std::log(bounds.lower), std::log(bounds.upper), system.space.ascent);
  team.for_each(model.theta_count, [&](int t) { ascent.trial()[t] = std::log(bounded(theta[t])); });
  for (bool again = true; again;) {
    const double value = log_posterior(team, system, ascent.trial(), ascent.trial_gradient());
    again = team.decide([&] { return ascent.advance(value); });
  }
  team.for_each(model.theta_count, [&](int t) { theta[t] = bounded(std::exp(ascent.trial()[t])); });
}

}  // namespace brink::emulator
