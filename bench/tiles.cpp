#include <algorithm>

#include "bench/bench.hpp"
#include "brink/field.hpp"
#include "platform/math/kd_order.hpp"
#include "platform/stopwatch.hpp"
#include "uq/covariance/kernel.hpp"
#include "uq/simulation/calibration.hpp"
#include "uq/tile/factorise.hpp"
#include "uq/tile/sketch.hpp"
#include "uq/tile/trmm.hpp"

namespace brink::bench {
namespace {

using namespace uq;

template <class Work>
double seconds_of(Queue& queue, const Communicator& ranks, const Work& work) {
  queue.wait();
  std::ignore = ranks.sum(0.0);
  const Stopwatch stopwatch;
  work();
  queue.wait();
  return ranks.max(stopwatch.seconds());
}

/// The exponential correlation on a square grid, whose far tiles are larger than those of kriging errors.
class Workload {
 public:
  Workload(const Settings& settings, const Communicator& ranks, double range)
      : execution_{.device = settings.execution.device, .ranks = ranks},
        streams_(execution_.device),
        points_(rows_as_columns(queue(), ordered_grid(settings))),
        kernel_({.model = CovarianceModel::exponential, .range = {range}}, queue()),
        layout_(choose_layout(points_.view().columns,
                              {.tile_size = settings.quick ? std::optional<Index>(64) : std::nullopt},
                              execution_)) {}

  [[nodiscard]] double order() const { return static_cast<double>(layout_.order); }

  struct Timing {
    PrecisionPlan plan;
    double error = 0;
    double tile_bytes = 0;
    double workspace_bytes = 0;
    double sent_bytes = 0;
    double cholesky_seconds = 0;
    double trmm_flops = 0;  ///< in a second, with the normals and the extrema included
  };

  [[nodiscard]] Timing time_tiles() const {
    const TileGenerator generate = [&](TileIndex tile, MatrixView<double> entries) {
      kernel_.fill(points_.view().column_range(layout_.first(tile.i), entries.rows),
                   points_.view().column_range(layout_.first(tile.j), entries.columns), entries);
    };
    const MatrixSketch sketch(*streams_.blas, layout_, generate);
    Timing timing{.plan = sketch.sizes().automatic_plan(layout_, 1e-4),
                  .workspace_bytes = cholesky_workspace(layout_, false)};
    timing.tile_bytes = layout_.ranks.max(TileMatrix::bytes(layout_, timing.plan.map));
    TileMatrix matrix(queue(), layout_, timing.plan, generate);
    bool is_definite = false;
    timing.cholesky_seconds =
        seconds_of(queue(), layout_.ranks, [&] { is_definite = cholesky(streams_, matrix, execution_); });
    if (!is_definite) throw std::runtime_error("the benchmark's factorisation broke down");
    timing.error = sketch.error_of(matrix).relative;

    const Trmm<Half> trmm(*streams_.blas, matrix);
    timing.sent_bytes = layout_.ranks.sum(matrix.sent_bytes());
    const Index draws = RowShares::batch(execution_.device) * (execution_.device == Device::gpu ? 24 : 2);
    const std::vector<double> zeros(layout_.order);
    Calibration calibration(queue(), zeros, zeros, draws);
    const auto consume = [&](MatrixView<float> block, Index first_row, Index first_draw) {
      calibration.add(block, first_row, first_draw);
    };
    timing.trmm_flops = square(order()) * static_cast<double>(draws) /
                        seconds_of(queue(), layout_.ranks, [&] { trmm.draw(1, draws, consume, execution_); });
    return timing;
  }

  /// Of cuSOLVER or LAPACK, on the whole matrix in FP64.
  [[nodiscard]] double library_cholesky_seconds() const {
    const Matrix<double> matrix(queue(), layout_.order, layout_.order);
    kernel_.fill(points_.view(), points_.view(), matrix.view());
    return seconds_of(queue(), {}, [&] { std::ignore = streams_.blas->cholesky(matrix.view()); });
  }

  /// Of cuBLAS or OpenBLAS, on normals, for about as long as the TRMM takes: a GPU slows down as it heats up.
  [[nodiscard]] double library_gemm_flops() const {
    const Index side = std::min<Index>(16384, layout_.order / 2);
    const Matrix<Half> a(queue(), side, 2 * side);
    const Matrix<float> c(queue(), side, side);
    for_each_entry(queue(), side / 4, 2 * side,
                   FillNormals<Half>{.normals = a.view(), .random = {}, .first_draw = 0});
    const auto gemm = [&] {
      streams_.blas->gemm(1, a.view().column_range(0, side), a.view().column_range(side, side), Op::none, 0,
                          c.view());
    };
    gemm();
    const int repeats = execution_.device == Device::gpu ? 50 : 3;
    return 2 * std::pow(side, 3) * repeats / seconds_of(queue(), {}, [&] {
             for (int n = 0; n < repeats; ++n) gemm();
           });
  }

 private:
  static Table ordered_grid(const Settings& settings) {
    const Index large = settings.execution.device == Device::gpu ? 256 : 64;
    const Index side = settings.quick ? 24 : large;
    const Table points = Grid{.dimensions = 2, .cells = {side, side, 1}}.centres();
    return points.select_rows(kd_order(points, std::array{1.0, 1.0}));
  }
  [[nodiscard]] Queue& queue() const { return *streams_.queue; }

  Execution execution_;
  Streams streams_;
  Matrix<double> points_;
  CovarianceKernel kernel_;
  TileLayout layout_;
};

}  // namespace

Results tiles(const Settings& settings) {
  load_blas(settings.execution.device);
  const Workload reference(settings, {}, 0.1);
  const double order = reference.order();
  const double library_seconds = reference.library_cholesky_seconds();
  const double gemm_flops = reference.library_gemm_flops();
  Result result{.name = "tiles",
                .caption = "Mixed-precision Cholesky and TRMM; memory is over that of the FP64 triangle",
                .columns = {"range", "fp64", "fp32", "fp16", "error", "tile_memory", "peak_memory",
                            "cholesky_seconds", "speedup", "trmm_teraflops", "gemm_share"}};
  for (const double range : {0.033, 0.1, 0.234}) {
    const Workload::Timing timing = Workload(settings, {}, range).time_tiles();
    const auto count = [&](TilePrecision precision) -> Index {
      return std::ranges::count(timing.plan.map.tiles, precision);
    };
    const double triangle = 4 * order * (order + 1);
    result.rows.push_back({range, count(TilePrecision::fp64), count(TilePrecision::fp32),
                           count(TilePrecision::fp16), timing.error, timing.tile_bytes / triangle,
                           (timing.tile_bytes + timing.workspace_bytes) / triangle, timing.cholesky_seconds,
                           library_seconds / timing.cholesky_seconds, timing.trmm_flops / 1e12,
                           timing.trmm_flops / gemm_flops});
  }
  return {{.name = "libraries",
           .caption = "The libraries' own Cholesky in FP64, and GEMM with FP16 operands",
           .columns = {"order", "cholesky_seconds", "cholesky_teraflops", "gemm_teraflops"},
           .rows = {{static_cast<Index>(order), library_seconds, std::pow(order, 3) / 3e12 / library_seconds,
                     gemm_flops / 1e12}}},
          result};
}

Results tile_scaling(const Settings& settings) {
  const Communicator& all = settings.execution.ranks;
  load_blas(settings.execution.device);
  Result result{
      .name = "tile_scaling",
      .caption = "The tiles at range 0.1 on more ranks",
      .columns = {"ranks", "cholesky_seconds", "trmm_teraflops", "megabytes_a_rank", "megabytes_sent"}};
  for (const int count : doubling_up_to(all.size())) {
    const Communicator some = all.split(all.rank() < count ? 0 : 1);
    all.together([&] {
      if (all.rank() >= count) return;
      const Workload::Timing timing = Workload(settings, some, 0.1).time_tiles();
      result.rows.push_back({Index{count}, timing.cholesky_seconds, timing.trmm_flops / 1e12,
                             timing.tile_bytes / 1e6, timing.sent_bytes / 1e6});
    });
  }
  return {result};
}

}  // namespace brink::bench
