#include "uq/tile/factorise.hpp"

#include <fmt/format.h>

#include <memory>

#include "platform/device/devices.hpp"
#include "platform/linalg/jitter.hpp"
#include "platform/require.hpp"
#include "uq/tile/sketch.hpp"
#include "uq/tile/trmm.hpp"

namespace brink::uq {
namespace {

constexpr double first_tolerance = 1e-4;
constexpr double last_tolerance = 1e-11;
constexpr double largest_error = 0.01;

class Attempts {
 public:
  Attempts(const Streams& streams, const TileLayout& layout, const TileGenerator& generate,
           SimulationPrecision precision, const Execution& execution, SimulatedSet& report)
      : streams_(&streams),
        layout_(&layout),
        generate_(&generate),
        precision_(precision),
        execution_(&execution),
        report_(&report) {}

  /// False on a breakdown.
  bool run(const PrecisionPlan& plan, double jitter) {
    factor_.reset();
    const double tile_bytes = TileMatrix::bytes(*layout_, plan.map);
    const Device device = execution_->device;
    require_room(*layout_, memory_to_simulate(*layout_, tile_bytes, precision_, device), device);
    *report_ = {.sites = layout_->order,
                .tile_size = layout_->extent(0),
                .process_grid = layout_->grid,
                .precisions = plan.map,
                .tolerance = plan.tolerance,
                .jitter = jitter,
                .tile_bytes = layout_->ranks.max(tile_bytes)};
    Queue& queue = *streams_->queue;
    factor_ =
        std::make_unique<TileMatrix>(queue, *layout_, plan, [&](TileIndex tile, MatrixView<double> entries) {
          (*generate_)(tile, entries);
          if (tile.i == tile.j)
            for_each_entry(queue, entries.rows, 1, AddToDiagonal{.matrix = entries, .amount = jitter});
        });
    return cholesky(*streams_, *factor_, *execution_);
  }

  /// Infinite on a breakdown.
  double error_with(const PrecisionPlan& plan, const MatrixSketch& sketch) {
    const double error = run(plan, 0) ? sketch.error_of(factor()).largest_row : HUGE_VAL;
    report_->error = error;
    return error;
  }

  [[nodiscard]] TileMatrix& factor() const { return *factor_; }

 private:
  const Streams* streams_;
  const TileLayout* layout_;
  const TileGenerator* generate_;
  SimulationPrecision precision_;
  const Execution* execution_;
  SimulatedSet* report_;
  std::unique_ptr<TileMatrix> factor_;
};

/// False if the tolerance leaves everything in FP64.
bool factorise_at(double tolerance, const TileLayout& layout, const MatrixSketch& sketch, Attempts& attempts,
                  std::vector<std::string>& warnings) {
  const PrecisionPlan plan = sketch.sizes().plan(layout, tolerance);
  if (plan.is_all_fp64()) return false;
  const double error = attempts.error_with(plan, sketch);
  if (!std::isfinite(error)) {
    throw NumericalError(
        fmt::format("the factorisation broke down at tolerance {:g}; use a smaller one, or auto", tolerance));
  }
  if (!sketch.sizes().keeps_fp16_small(plan.map)) {
    warnings.push_back(fmt::format(
        "tolerance {:g} puts large entries in FP16, which the automatic choice would not", tolerance));
  }
  if (error > largest_error) {
    warnings.push_back(fmt::format(
        "tolerance {:g} leaves an error of {:.2g} in a site's correlations, where {:g} is accepted",
        tolerance, error, largest_error));
  }
  return true;
}

/// False if only FP64 will do.
bool escalate(const TileLayout& layout, const MatrixSketch& sketch, Attempts& attempts,
              std::vector<std::string>& warnings) {
  PrecisionPlan plan = sketch.sizes().automatic_plan(layout, first_tolerance);
  std::string failure;
  while (!plan.is_all_fp64()) {
    const double error = attempts.error_with(plan, sketch);
    if (error <= largest_error) break;
    if (failure.empty())
      failure = std::isfinite(error) ? fmt::format("was off by {:.2g}", error) : "broke down";
    const std::vector<TilePrecision> failed = plan.map.tiles;
    while (plan.map.tiles == failed) {
      plan = plan.tolerance < last_tolerance ? PrecisionPlan::all_fp64(layout)
                                             : sketch.sizes().plan(layout, plan.tolerance / 100);
    }
  }
  if (!failure.empty()) {
    warnings.push_back(
        fmt::format("the mixed-precision factorisation {}, so its precision was raised to {}", failure,
                    plan.is_all_fp64() ? "FP64" : fmt::format("tolerance {:.2g}", plan.tolerance)));
  }
  return !plan.is_all_fp64();
}

}  // namespace

TileLayout choose_layout(Index order, const SimulationSettings& settings, const Execution& execution) {
  const Index smallest = execution.device == Device::gpu ? 1024 : 256;
  const int ranks = execution.ranks.size();
  const TileLayout layout{
      .order = order,
      .tile_size = settings.tile_size.value_or(order > 8 * smallest ? 2 * smallest : smallest),
      .ranks = execution.ranks,
      .grid = settings.process_grid.value_or(TileLayout::grid_for(ranks))};
  require(layout.grid[0] > 0 && Index{layout.grid[0]} * layout.grid[1] == ranks,
          "a process grid of {} by {} does not match {} rank{}", layout.grid[0], layout.grid[1], ranks,
          ranks == 1 ? "" : "s");
  return layout;
}

double memory_to_simulate(const TileLayout& layout, double tile_bytes, SimulationPrecision precision,
                          Device device) {
  const bool is_fp64 = precision == SimulationPrecision::fp64;
  // The rows for drawing grow as the tiles are freed.
  return std::max(tile_bytes, RowShares(layout).bytes(is_fp64 ? 8 : 2, device)) +
         cholesky_workspace(layout, is_fp64);
}

void require_room(const TileLayout& layout, double bytes, Device device) {
  require_memory(device, bytes, fmt::format("simulating {} sites together", layout.order),
                 "use fewer sites, a window or more ranks", layout.ranks);
}

TileMatrix factorise(const Streams& streams, const TileLayout& layout, const TileGenerator& generate,
                     const SimulationSettings& settings, const Execution& execution, SimulatedSet& report,
                     std::vector<std::string>& warnings) {
  Attempts attempts(streams, layout, generate, settings.precision, execution, report);
  require_room(layout, memory_to_simulate(layout, 0, settings.precision, execution.device), execution.device);
  require(layout.tile_rows() <= 2048, "tiles of {} rows are too small for {} sites", layout.tile_size,
          layout.order);
  bool is_done = false;
  if (settings.precision == SimulationPrecision::mixed && layout.tile_rows() > 1) {
    const MatrixSketch sketch(*streams.blas, layout, generate);
    is_done = settings.tolerance ? factorise_at(*settings.tolerance, layout, sketch, attempts, warnings)
                                 : escalate(layout, sketch, attempts, warnings);
  }
  if (!is_done) {
    smallest_jitter("the covariance matrix of the prediction errors",
                    [&](double jitter) { return attempts.run(PrecisionPlan::all_fp64(layout), jitter); });
  }
  return std::move(attempts.factor());
}

}  // namespace brink::uq
