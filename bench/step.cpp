#include <fmt/ranges.h>

#include <cmath>
#include <numbers>

#include "bench/bench.hpp"
#include "bench/ceilings.hpp"
#include "brink/solver/simulation.hpp"
#include "platform/stopwatch.hpp"
#include "solver/scheme/face_rules.hpp"

namespace brink::bench {
namespace {

/// A smooth periodic flow that varies along every axis.
Problem ripples(int dimensions, const Index3& cells, const Scheme& scheme) {
  const auto around = [](double mean) -> FieldFunction {
    return [mean](Field& field, double /*time*/) {
#pragma omp parallel for
      for (Index n = 0; n < field.block.size(); ++n) {
        const auto [x, y, z] = field.centre(n);
        field.values[n] = mean * (1 + 0.1 * std::sin(2 * std::numbers::pi * (x + y + z)));
      }
    };
  };
  Problem problem{.grid = {.dimensions = dimensions, .cells = cells}, .scheme = scheme, .time = {.end = 1e6}};
  problem.initial.rho = problem.initial.p = around(1);
  problem.initial.velocity.fill(around(0.2));
  return problem;
}

Index3 cube(int dimensions, const Settings& settings) {
  constexpr std::array<Index, 2> on_gpu{4096, 256};
  constexpr std::array<Index, 2> on_cpu{512, 64};
  const Index edge =
      settings.quick ? 24 : (settings.execution.device == Device::gpu ? on_gpu : on_cpu)[dimensions - 2];
  return {edge, edge, dimensions == 3 ? edge : 1};
}

/// In seconds for one cell and stage, after a step to warm up.
double time_stages(const Problem& problem, const Settings& settings, const Communicator& ranks) {
  const Index full_steps = settings.execution.device == Device::gpu ? 40 : 10;
  const Index steps = settings.quick ? 1 : full_steps;
  Simulation simulation(problem, {.device = settings.execution.device, .ranks = ranks});
  simulation.advance(HUGE_VAL, 1);
  const Stopwatch stopwatch;
  simulation.advance(HUGE_VAL, 1 + steps);
  return ranks.max(stopwatch.seconds()) / static_cast<double>(4 * steps * problem.grid.size());
}

struct Operations {
  int fp64 = 0;
  int fp32 = 0;
};

/// In one reconstruction of a sliding stencil, with a multiply-add as one.
Operations operations_of(const Scheme& scheme) {
  const int r = solver::stencil_width(scheme);
  const int differences = 1;  // the others are shared with the last face
  const int smoothness = r == 3 ? 11 : r * (r - 1) * (r + 2) / 2;
  const int weights = r == 3 ? 12 : 7 * r;
  const int weighted_sums = r * r + r + 4;
  const int all = differences + smoothness + weights + weighted_sums;
  constexpr int in_a_double_float = 11;  // as in a sum; a product takes 7
  switch (scheme.precision) {
    case Precision::w32p64: return {.fp64 = differences + weighted_sums, .fp32 = smoothness + weights};
    case Precision::df: return {.fp32 = in_a_double_float * all};
    case Precision::fp32: return {.fp32 = all};
    default: return {.fp64 = all};
  }
}

constexpr std::array<std::pair<const char*, Precision>, 4> timed_placements{{{"fp64", Precision::fp64},
                                                                             {"w32p64", Precision::w32p64},
                                                                             {"df", Precision::df},
                                                                             {"fp32", Precision::fp32}}};

std::string describe(const Grid& grid) {
  return fmt::format("{}", fmt::join(std::span(grid.cells).first(grid.dimensions), "x"));
}

}  // namespace

Results step(const Settings& settings) {
  const Ceilings ceilings = measure_ceilings(settings);
  Result result{.name = "step",
                .caption =
                    "Nanoseconds for a cell and stage; the shares of the ceilings that RK4's traffic and the "
                    "reconstructions take",
                .columns = {"cells", "order", "precision", "scheme", "nanoseconds", "bandwidth_share",
                            "fp64_share", "intensity", "giga_operations"}};
  for (const int dimensions : {2, 3}) {
    std::vector<std::pair<const char*, Scheme>> schemes;
    for (const int order : {5, 7, 9}) {
      for (const auto& [name, precision] : timed_placements)
        schemes.emplace_back(name, Scheme{.order = order, .precision = precision});
    }
    schemes.emplace_back("fp64", Scheme{.variables = Variables::characteristic, .positivity = true});
    for (const auto& [placement, scheme] : schemes) {
      const Problem problem = ripples(dimensions, cube(dimensions, settings), scheme);
      const double seconds = time_stages(problem, settings, {});
      const double variables = dimensions + 2;
      constexpr double passes = 12.0 / 4;  // over the state, in an average stage
      const double bytes = passes * variables * sizeof(double);
      const double reconstructions = 2 * variables * dimensions;
      const auto [fp64, fp32] = operations_of(scheme);
      const double operations = reconstructions * (fp64 + fp32);
      result.rows.push_back({describe(problem.grid), Index{scheme.order}, placement,
                             scheme.positivity ? "for shocks" : "plain", 1e9 * seconds,
                             bytes / seconds / ceilings.bytes,
                             reconstructions * fp64 / seconds / ceilings.fp64_operations, operations / bytes,
                             operations / seconds / 1e9});
      settings.execution.report(
          "timing steps", static_cast<double>(result.rows.size()) / static_cast<double>(2 * schemes.size()));
    }
  }
  return {{.name = "ceilings",
           .caption = "This device's measured ceilings, in a second",
           .columns = {"gigabytes", "fp64_giga_operations", "fp32_giga_operations"},
           .rows = {{ceilings.bytes / 1e9, ceilings.fp64_operations / 1e9, ceilings.fp32_operations / 1e9}}},
          result};
}

Results scaling(const Settings& settings) {
  const Communicator& all = settings.execution.ranks;
  Result result{
      .name = "scaling",
      .caption =
          "3D WENO5 on more ranks, with the same grid (strong) and with the same cells for each (weak)",
      .columns = {"kind", "ranks", "cells", "nanoseconds", "efficiency"}};
  for (const bool weak : {false, true}) {
    double alone = 0;
    for (const int count : doubling_up_to(all.size())) {
      Index3 cells = cube(3, settings);
      if (weak) cells[2] *= count;
      const Problem problem = ripples(3, cells, {});
      const Communicator some = all.split(all.rank() < count ? 0 : 1);
      double seconds = 0;
      all.together([&] { seconds = all.rank() < count ? time_stages(problem, settings, some) : 0; });
      if (count == 1) alone = seconds;
      result.rows.push_back({weak ? "weak" : "strong", Index{count}, describe(problem.grid), 1e9 * seconds,
                             alone / (count * seconds)});
    }
  }
  return {result};
}

}  // namespace brink::bench
