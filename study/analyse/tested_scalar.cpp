#include "study/analyse/tested_scalar.hpp"

#include <algorithm>
#include <cmath>

namespace brink::study {
namespace {

using Trial = ScalarEmulator::LeftOut;

/// Of one role, or of both.
std::vector<Index> members_with(const std::vector<double>& values, const Ensemble& ensemble,
                                std::optional<bool> validates = {}) {
  std::vector<Index> numbers;
  for (const Member& member : ensemble.members) {
    if (!std::isnan(values[member.number]) && member.validates == validates.value_or(member.validates))
      numbers.push_back(member.number);
  }
  return numbers;
}

ScalarRuns runs_among(const Ensemble& ensemble, const std::vector<double>& values,
                      std::optional<bool> validates) {
  return ScalarRuns{ensemble.points, values}.select(members_with(values, ensemble, validates));
}

Trial trial_on(const ScalarRuns& fresh, const ScalarEmulator& emulator) {
  if (fresh.values.empty()) return {};
  return {.truth = fresh.values,
          .predicted = emulator.values_at(fresh.points),
          .weights = std::vector(fresh.values.size(), 1 / static_cast<double>(fresh.values.size()))};
}

/// Twice the standard error of the mean square error.
double doubt_of(const Trial& trial) {
  const double mean = trial.mean_square_error();
  double sum = 0;
  for (std::size_t n = 0; n < trial.truth.size(); ++n)
    sum = std::hypot(sum, trial.weights[n] * (square(trial.predicted[n] - trial.truth[n]) - mean));
  return 2 * sum;
}

}  // namespace

TestedScalar::TestedScalar(const ParameterSpace& space, const Ensemble& ensemble,
                           const std::vector<double>& values, const Execution& execution)
    : design(runs_among(ensemble, values, false)),
      fresh(runs_among(ensemble, values, true)),
      all(runs_among(ensemble, values, {})),
      weights(ensemble.weights_of(members_with(values, ensemble), space)),
      emulator(ScalarEmulator::best_for(space, design, execution)) {
  for (std::size_t n = 0; n < weights.size(); ++n) mean += weights[n] * (all.values[n] - all.values[0]);
  mean += all.values[0];
  for (std::size_t n = 0; n < weights.size(); ++n) variance += weights[n] * square(all.values[n] - mean);
  if (variance <= square(1e-11 * mean)) {
    variance = 0;
    return;
  }

  const Trial on_fresh = trial_on(fresh, emulator);
  if (!fresh.values.empty()) explained = std::max(0.0, 1 - on_fresh.mean_square_error() / variance);
  for (const Trial* const trial : {&on_fresh, &emulator.left_out()}) {
    unexplained = std::max(unexplained, trial->mean_square_error() / variance);
    most_unexplained = std::max(most_unexplained, (trial->mean_square_error() + doubt_of(*trial)) / variance);
    double squares = 0;
    for (std::size_t n = 0; n < trial->truth.size(); ++n) {
      const double likelihood = trial->weights[n] * static_cast<double>(trial->weights.size());
      const double discount = std::sqrt(std::min(1.0, likelihood));
      worst_share = std::max(
          worst_share, discount * std::abs(trial->predicted[n] - trial->truth[n]) / std::sqrt(variance));
      // A fresh run may be at or below 0 although no run of the design was.
      double error =
          std::abs(emulator.to_own_scale(trial->predicted[n]) - emulator.to_own_scale(trial->truth[n]));
      if (!std::isfinite(error)) error = 10;
      worst_error = std::max(worst_error, discount * error);
      squares += trial->weights[n] * square(error);
    }
    typical_error = std::max(typical_error, std::sqrt(squares));
  }
}

double TestedScalar::mean_square_error_of(const ScalarEmulator& other) const {
  return trial_on(fresh, other).mean_square_error() + other.left_out().mean_square_error();
}

}  // namespace brink::study
