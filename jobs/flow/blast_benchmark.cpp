#include "jobs/flow/blast_benchmark.hpp"

#include <fmt/ranges.h>
#include <omp.h>

#include <algorithm>

#include "platform/stopwatch.hpp"

namespace brink::jobs {
namespace {

/// A hall of 40 × 40 × 10 m, or its plan. The burst is 4.5 MJ, or 1 MJ for each metre of height.
std::string blast_case(const std::vector<Index>& cells, bool uses_preset) {
  const auto point = [&](const Point& at) {
    return fmt::format("[{}]", fmt::join(std::span(at).first(cells.size()), ", "));
  };
  return fmt::format(R"(grid: {{cells: [{}], lower: {}, upper: {}}}
boundaries: wall
initial: {{rho: 1.2, p: 101325, deposit: {{energy: {}, at: {}, radius: 0.6}}}}
scheme: {{{}}}
time: {{end: 0.05}}
probes: {{gauge: {}}}
output: {{formats: []}}
)",
                     fmt::join(cells, ", "), point({}), point({40, 40, 10}), cells.size() == 3 ? 4.5e6 : 1e6,
                     point({12, 15, 1.5}),
                     uses_preset ? "preset: shocks" : "variables: characteristic, positivity: true",
                     point({22, 20, 1.5}));
}

}  // namespace

bench::Results time_blasts(const bench::Settings& settings, const BenchmarkOptions& options) {
  const Device device = settings.execution.device;
  const Index full_unit = device == Device::gpu ? 64 : 16;
  const Index unit = settings.quick ? 3 : full_unit;
  const std::vector plan{16 * unit, 16 * unit};
  const std::vector hall{4 * unit, 4 * unit, unit};
  bench::Result result{
      .name = "blast",
      .caption = "Blasts in a closed hall: the seconds of computing, and of the whole command",
      .columns = {"cells", "scheme", "steps", "peak_overpressure", "compute_seconds", "whole_seconds"}};
  for (const auto& [cells, uses_preset] :
       {std::pair(plan, false), std::pair(plan, true), std::pair(hall, true)}) {
    const std::string text = blast_case(cells, uses_preset);
    Stopwatch whole;
    const JobResult run = Job::from_text(text).run({.device = device, .threads = omp_get_max_threads()});
    if (options.run_as_command) {
      whole = {};
      options.run_as_command(text, device);
    }
    const double seconds = whole.seconds();
    result.rows.push_back({fmt::format("{}", fmt::join(cells, "x")),
                           uses_preset ? "shocks" : "characteristic",
                           static_cast<Index>(run.summary["steps"].number()),
                           std::ranges::max(run.tables.at("probes").at("gauge_p").numbers) - 101325,
                           run.summary["seconds"]["compute"].number(), seconds});
    settings.execution.report("timing blasts", static_cast<double>(result.rows.size()) / 3);
  }
  return {result};
}

}  // namespace brink::jobs
