#include "jobs/study/grid_error_benchmark.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "brink/job.hpp"

namespace brink::jobs {
namespace {

/// Each has `n` cells in a unit of length, and a strength `s` of 1.
struct TrialFlow {
  const char* name;
  int dimensions;
  const char* yaml;
};

constexpr std::array trial_flows{TrialFlow{"a yard with a block and a disc", 2, R"(
grid: {cells: [2*n, n], lower: [0, 0], upper: [2, 1]}
boundaries: {x: open, y_lower: wall, y_upper: open}
solids: {block: {box: {lower: [1, 0], upper: [1.25, 0.375]}}, disc: {sphere: {centre: [0.3, 0.7], radius: 0.15}}}
initial: {bursts: [{energy: 0.1*s, mass: 0, at: [0.55, 0]}]}
time: {end: 1.9})"},
                                 TrialFlow{"a burst above a slope", 2, R"(
grid: {cells: [n, 2*n], lower: [0, 0], upper: [1, 2], geometry: axisymmetric}
boundaries: {x_lower: wall, x_upper: open, y: open}
solids: {slope: {where: x < 0.3*(y - 0.9)}}
initial: {bursts: [{energy: 0.3*s, mass: 0, at: [0.3, 0]}]}
time: {end: 2.1})"},
                                 TrialFlow{"a street of two buildings", 3, R"(
grid: {cells: [2*n, 2*n, n], lower: [0, 0, 0], upper: [2, 2, 1]}
boundaries: {x: open, y: open, z_lower: wall, z_upper: open}
solids: {a: {box: {lower: [1.25, 0.5, 0], upper: [1.5, 1.5, 0.5]}}, b: {box: {lower: [0.25, 1.5, 0], upper: [1, 1.75, 0.75]}}}
initial: {bursts: [{energy: 0.08*s, mass: 0, at: [0.75, 0.9, 0]}]}
time: {end: 1.8})"},
                                 TrialFlow{"a vessel in a room with a ball", 3, R"yaml(
grid: {cells: [1.5*n, 1.5*n, n], lower: [0, 0, 0], upper: [1.5, 1.5, 1]}
boundaries: wall
solids: {ball: {sphere: {centre: [1.05, 0.9, 0.4], radius: 0.25}}}
initial: {p: 1 + 12*s*exp(-((x - 0.4)^2 + (y - 0.5)^2 + (z - 0.35)^2)/0.03)}
time: {end: 1.2})yaml"}};

constexpr int limit_count = 6;
constexpr std::array quantities{"peak_overpressure", "impulse"};

/// The mean of the fine cells around each coarse centre, which is NaN near a solid. The grids' ratio is even.
std::vector<double> at_centres(const Field& fine, const Grid& grid) {
  const Index ratio = fine.grid.cells[0] / grid.cells[0];
  const Block corners{.cells = {2, 2, grid.dimensions == 3 ? 2 : 1}};
  std::vector<double> values(grid.size());
  for (Index n = 0; n < grid.size(); ++n) {
    for (Index k = 0; k < corners.size(); ++k) {
      Index3 cell{};
      for (int a = 0; a < grid.dimensions; ++a)
        cell[a] = grid.whole().cell(n)[a] * ratio + ratio / 2 - 1 + corners.cell(k)[a];
      values[n] += fine.values[fine.block.number(cell)] / static_cast<double>(corners.size());
    }
  }
  return values;
}

/// Limits that from 70% down to 5% of the cells pass.
std::vector<double> limits_for(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  std::vector<double> limits(limit_count);
  for (int n = 0; n < limit_count; ++n)
    limits[n] = values[static_cast<Index>((0.3 + 0.13 * n) * static_cast<double>(values.size()))];
  return limits;
}

struct Tally {
  Index outer_held = 0;
  Index inner_held = 0;
  double worst_miss = 0;
  double band = 0;

  void add(const JobResult& study, const std::string& name, const std::vector<double>& truth, double limit) {
    const auto array = [&](const char* region) -> const std::vector<double>& {
      return study.fields.at(name + '/' + region).values;
    };
    const auto count = [&](const char* region, double member, bool passes) {
      const std::vector<double>& values = array(region);
      double found = 0;
      for (std::size_t n = 0; n < truth.size(); ++n)
        found += values[n] == member && (passes ? truth[n] >= limit : truth[n] < limit) ? 1 : 0;
      return found;
    };
    const double missed = count("outer", 0, true);
    outer_held += missed == 0 ? 1 : 0;
    inner_held += count("inner", 1, false) == 0 ? 1 : 0;
    worst_miss = std::max(worst_miss, missed / (missed + count("outer", 1, true)));
    const Tree& sizes = study.summary["limits"][name];
    band += (sizes["outer_cells"].number() - sizes["inner_cells"].number()) /
            static_cast<double>(truth.size()) / limit_count;
  }
};

void try_flow(const TrialFlow& flow, const std::vector<Index>& units, const JobOptions& options,
              bench::Result& result) {
  const Job job =
      Job::from_text(fmt::format("parameters: {{n: 1, s: 1}}\nambient: {{rho: 1.4, p: 1}}{}", flow.yaml));
  const Index finest = 4 * units.back();
  const JobResult fine = Job(job).set("parameters.n", finest).set("output.fields=[]").run(options);
  // The strength hardly varies, so that the band is the grid's alone.
  Job study = Job(job).set(
      "study={uncertain: {s: {uniform: {lower: 0.9999, upper: 1.0001}}}, runs: 6, validation_runs: 0, "
      "regions: {draws: 1000}}");
  std::array<std::vector<double>, quantities.size()> limits;
  for (std::size_t q = 0; q < quantities.size(); ++q) {
    limits[q] = limits_for(fine.fields.at(quantities[q]).values);
    for (int n = 0; n < limit_count; ++n)
      study.set(
          fmt::format("study.limits.{0}{1}={{quantity: {0}, above: {2}}}", quantities[q], n, limits[q][n]));
  }
  const auto try_study = [&](Index unit, const char* fine_runs, bool has_grid_error) {
    const JobResult found = study.set("parameters.n", unit)
                                .set(fmt::format("study.fine_runs={}", fine_runs))
                                .set("study.grid_error", has_grid_error)
                                .study(options);
    const Grid& grid = found.fields.begin()->second.grid;
    for (std::size_t q = 0; q < quantities.size(); ++q) {
      const std::vector<double> truth = at_centres(fine.fields.at(quantities[q]), grid);
      Tally tally;
      for (int n = 0; n < limit_count; ++n)
        tally.add(found, fmt::format("{}{}", quantities[q], n), truth, limits[q][n]);
      result.rows.push_back({flow.name, grid.cells[0], finest / unit, quantities[q], fine_runs,
                             has_grid_error ? "yes" : "no", tally.outer_held, tally.inner_held,
                             tally.worst_miss, tally.band});
    }
  };
  for (const Index unit : units) {
    try_study(unit, "all", true);
    try_study(unit, "3", true);
  }
  try_study(units.front(), "3", false);
}

}  // namespace

bench::Results try_grid_error(const bench::Settings& settings) {
  bench::Result result{.name = "grid_error",
                       .caption =
                           "Of 6 limits, for how many a study's regions held against a finer grid, and the "
                           "band's share of the cells",
                       .columns = {"flow", "cells_along_x", "finer_by", "quantity", "fine_runs", "grid_error",
                                   "outer", "inner", "worst_miss", "band"}};
  const bool is_large = settings.execution.device == Device::gpu;
  for (const TrialFlow& flow : std::span(trial_flows).first(settings.quick ? 1 : trial_flows.size())) {
    const Index full_unit = Index{flow.dimensions == 2 ? 64 : 16} * (is_large ? 3 : 1);
    const std::vector<Index> units =
        settings.quick ? std::vector<Index>{16} : std::vector{full_unit / 2, full_unit};
    try_flow(flow, units, {.device = settings.execution.device, .threads = omp_get_max_threads()}, result);
    settings.execution.report("trying flows",
                              static_cast<double>(&flow - trial_flows.data() + 1) / trial_flows.size());
  }
  return {result};
}

}  // namespace brink::jobs
