#include "brink/regions.hpp"

#include <algorithm>

#include "bench/bench.hpp"
#include "brink/field.hpp"
#include "platform/linalg/blas.hpp"
#include "platform/math/random.hpp"
#include "platform/stopwatch.hpp"
#include "uq/synthetic.hpp"

namespace brink::bench {
namespace {

struct Size {
  Index observations;
  Index side;
  Index draws;
};

/// The synthetic problem of Zhang and others: a draw around the trend 15 x + 10 y, and the limit 10.
RegionsProblem synthetic_problem(const Size& size, double range, Device device) {
  RegionsProblem problem{.locations = Table::zeros({"x", "y"}, size.observations),
                         .sites = Grid{.dimensions = 2, .cells = {size.side, size.side, 1}}.centres(),
                         .covariance = {.model = CovarianceModel::exponential,
                                        .variance = 1,
                                        .range = {range},
                                        .noise_variance = 0.1},
                         .regions = {.threshold = 10, .draws = size.draws}};
  const Index count = size.observations;
  const Random random{.use = RandomUse::benchmark_data};
  for (Index k = 0; k < 2 * count; ++k) problem.locations.values[k] = random.uniform(k);

  const auto queue = make_queue(device);
  problem.observations =
      uq::correlate(random.normal_column(count, 1), problem.locations,
                    {.model = CovarianceModel::exponential, .range = {range}}, 0.1, *make_blas(*queue));
  for (Index i = 0; i < count; ++i)
    problem.observations[i] += 15 * problem.locations.at(i, 0) + 10 * problem.locations.at(i, 1);
  return problem;
}

/// Adds a row for each way of simulating, and compares its regions with the first's.
void measure(const Size& size, double range, const std::vector<SimulationSettings>& simulations,
             const Settings& settings, Result& result) {
  const Execution execution{.device = settings.execution.device,
                            .on_progress = settings.execution.on_progress};
  RegionsProblem problem = synthetic_problem(size, range, execution.device);
  Regions first;
  for (const SimulationSettings& simulation : simulations) {
    problem.simulation = simulation;
    const Stopwatch stopwatch;
    const KrigedRegions found = find_regions(problem, execution);
    const double seconds = stopwatch.seconds();
    if (first.inner.empty()) first = found.regions;
    Index differing = 0;
    for (std::size_t i = 0; i < first.inner.size(); ++i)
      differing +=
          first.inner[i] != found.regions.inner[i] || first.outer[i] != found.regions.outer[i] ? 1 : 0;
    Index simulated = 0;
    double bytes = 0;
    for (const SimulatedSet& set : found.simulated) {
      simulated += set.sites;
      bytes = std::max(bytes, set.tile_bytes);
    }
    result.rows.push_back({size.observations, square(size.side), size.draws, range,
                           simulation.method == SimulationMethod::full ? "full" : "screened",
                           simulation.precision == SimulationPrecision::mixed ? "mixed" : "fp64", simulated,
                           bytes / 1e9, seconds, found.regions.q_outer, found.regions.q_inner, differing});
  }
}

Result empty_result(const char* name) {
  return {.name = name,
          .caption = "Regions with the covariance given; cells differ from those of the problem's first row",
          .columns = {"observations", "sites", "draws", "range", "method", "precision", "simulated",
                      "tile_gigabytes", "seconds", "q_outer", "q_inner", "differing_cells"}};
}

Result cost_of_robust_errors(const Size& size, const Settings& settings) {
  const Execution execution{.device = settings.execution.device,
                            .on_progress = settings.execution.on_progress};
  RegionsProblem problem = synthetic_problem(size, 0.1, execution.device);
  const auto seconds_with = [&](Errors errors) {
    problem.errors = errors;
    const Stopwatch stopwatch;
    find_regions(problem, execution);
    return stopwatch.seconds();
  };
  const double gaussian = seconds_with(Errors::gaussian);
  const double robust = seconds_with(Errors::robust);
  return {.name = "robust_errors",
          .caption = "Seconds for the same regions with each kind of errors",
          .columns = {"observations", "sites", "gaussian", "robust", "ratio"},
          .rows = {{size.observations, square(size.side), gaussian, robust, robust / gaussian}}};
}

constexpr SimulationSettings screened{};
constexpr SimulationSettings full{.method = SimulationMethod::full};
constexpr SimulationSettings full_fp64{.method = SimulationMethod::full,
                                       .precision = SimulationPrecision::fp64};

}  // namespace

Results regions(const Settings& settings) {
  load_blas(settings.execution.device);
  const bool is_large = settings.execution.device == Device::gpu && !settings.quick;
  const Size small = settings.quick ? Size{100, 20, 500} : Size{800, 60, 5000};
  Result result = empty_result("regions");
  for (const double range : {0.033, 0.1, 0.234}) {
    measure(is_large ? Size{3200, 120, 80'000} : small, range, {full_fp64, full, screened}, settings, result);
    if (!is_large) continue;
    measure({10'240, 448, 204'800}, range, {screened}, settings, result);
    measure({10'240, 640, 417'792}, range, {screened}, settings, result);
  }
  return {result, cost_of_robust_errors(is_large ? Size{10'240, 448, 204'800} : small, settings)};
}

Results largest_regions(const Settings& settings) {
  load_blas(settings.execution.device);
  Result result = empty_result("regions_full");
  measure(settings.quick ? Size{100, 20, 500} : Size{10'240, 448, 204'800}, 0.1, {screened, full}, settings,
          result);
  return {result};
}

}  // namespace brink::bench
