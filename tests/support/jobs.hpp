// Small jobs of every kind, which need no file.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "brink/job.hpp"
#include "numbers.hpp"
#include "trees.hpp"

namespace brink::testing {

inline constexpr const char* wave_case = R"(parameters: {amplitude: 0.2}
grid: {cells: [32], lower: [0], upper: [1]}
boundaries: periodic
initial: {rho: 1 + amplitude*sin(2*pi*(x - t)), u: 1, p: 1}
exact: initial
time: {end: 0.1, dt: 0.005}
output: {fields: [rho, u, peak_rho]}
probes: {middle: [0.5]}
study:
  uncertain: {amplitude: {uniform: {lower: 0.1, upper: 0.3}}}
  runs: 12
  validation_runs: 4
  quantity: rho
  regions: {above: 1.1, draws: 200}
  predict: [{amplitude: 0.15}, {amplitude: 0.25}]
)";

inline Job wave_job() {
  return Job::from_text(wave_case);
}

/// z = sin 3x + y, at scattered places in the unit square.
inline Table wells(Index rows = 60) {
  const Table places = random_points(rows, 2, 5);
  Table table{.names = {"x", "y", "z"}};
  for (Index i = 0; i < rows; ++i) {
    const double x = places.at(i, 0);
    const double y = places.at(i, 1);
    table.values.insert(table.values.end(), {x, y, std::sin(3 * x) + y});
  }
  return table;
}

inline constexpr const char* emulator_of_wells = R"(train: {file: wells.csv}
sites: {cells: [6, 5], lower: [0, 0], upper: [1, 1], where: x + y < 1.5}
emulator: {size: 20, save_designs: true}
)";

inline constexpr const char* regions_of_wells = R"(observations: {file: wells.csv}
sites: {cells: [12, 10], lower: [0, 0], upper: [1, 1], where: x + y < 1.5}
covariance: {model: exponential}
regions: {above: 1.2, draws: 400}
simulation: {method: full, tile_size: 16}
)";

inline constexpr const char* small_experiment =
    R"(synthetic: {observations: 30, trend: [0, 1, 1], replicates: 20}
sites: {cells: [6, 6], lower: [0, 0], upper: [1, 1]}
covariance: {model: exponential, variance: 1, range: 0.3, noise_variance: 0.1}
regions: {above: 1, draws: 200}
)";

inline Job on_wells(const char* yaml) {
  return Job::from_text(yaml).attach("wells.csv", wells());
}

struct SmallJob {
  std::string command;
  std::vector<std::string> tasks;  ///< whose progress it reports
  std::function<JobResult(const JobOptions&)> call;
};

/// All but `run`.
inline std::vector<SmallJob> small_jobs() {
  using Options = const JobOptions&;
  return {
      {"converge",
       {"WENO5 fp64, 16 cells"},
       [](Options o) { return wave_job().converge(o, {.cells = {16, 32}}); }},
      {"emulate", {"emulating"}, [](Options o) { return on_wells(emulator_of_wells).emulate(o); }},
      {"regions",
       {"fitting", "kriging", "factorising", "simulating"},
       [](Options o) { return on_wells(regions_of_wells).regions(o); }},
      {"coverage", {"replicating"}, [](Options o) { return Job::from_text(small_experiment).coverage(o); }},
      {"study", {"running members", "calibrating"}, [](Options o) { return wave_job().study(o); }}};
}

/// A summary without its timings.
inline Tree untimed(Tree summary) {
  summary["seconds"] = summary["ns_per_cell_stage"] = {};
  return summary;
}

}  // namespace brink::testing
