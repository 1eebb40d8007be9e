// One site, from neighbour search to prediction.
#pragma once

#include <cmath>

#include "emulator/design_search.hpp"
#include "emulator/local_fit.hpp"
#include "emulator/local_system.hpp"

namespace brink::emulator {

template <class Team>
BRINK_PORTABLE void predict(Team& team, const LocalSystem& system, const Batch& batch, Index s) {
  const Model& model = system.model;
  const int n = model.size;
  system.assemble(team);
  system.factorise(team);

  const int w = system.site_column();
  team.for_each(model.output_count, [&](int o) {
    const int y = system.output_column(o);
    const double variance = std::fmax(0.0, 1 + model.nugget - system.column_product(w, w));
    batch.mean[s * model.output_count + o] = system.column_product(w, y);
    batch.scale[s * model.output_count + o] = std::sqrt(system.column_product(y, y) * variance / n);
  });
  if (batch.factors == nullptr) return;
  double* const factor = batch.factors + s * n * (n + 1);
  team.for_each(n * (n + 1), [&](int k) { factor[k] = system.space.at(k / (n + 1), k % (n + 1)); });
}

template <class Team>
BRINK_PORTABLE void solve_site(Team& team, const Model& model, const Batch& batch, Index s,
                               const SearchSpace& search, const DesignSpace& space) {
  const double* const site = batch.sites + s * model.dimensions;
  int* const design = batch.designs + s * model.size;
  double* const theta = batch.theta + s * model.theta_count;
  const LocalSystem system{.model = model, .space = space, .site = site, .design = design};
  const auto use_theta = [&] { set_theta(team, model, space, [&](int t) { return theta[t]; }); };

  team.for_each(model.theta_count, [&](int t) { theta[t] = model.theta[t]; });
  use_theta();
  gather_candidates(team, model, site, search);
  for (int stage = 0; stage < model.stages; ++stage) {
    choose_design(team, model, site, space.inverse_theta, search, design);
    system.gather_points(team);
    if (!model.fit) break;
    fit_theta(team, system, theta);
    use_theta();
  }
  predict(team, system, batch, s);
}

}  // namespace brink::emulator
