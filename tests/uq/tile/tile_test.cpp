#include "brink/field.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"
#include "platform/math/kd_order.hpp"
#include "uq/tile/factorise.hpp"
#include "uq/tile/sketch.hpp"
#include "uq/tile/trmm.hpp"

namespace brink::testing {
namespace {

using namespace uq;
using Entry = std::function<double(Index, Index)>;

BRINK_TEST_ON_EACH_DEVICE(Tiles);

TileGenerator generator_of(const Entry& entry, const TileLayout& layout, Queue& queue) {
  return [=, &queue](TileIndex tile, MatrixView<double> entries) {
    std::vector<double> values(entries.stride * (entries.columns - 1) + entries.rows);
    for (Index j = 0; j < entries.columns; ++j) {
      for (Index i = 0; i < entries.rows; ++i)
        values[i + j * entries.stride] = entry(layout.first(tile.i) + i, layout.first(tile.j) + j);
    }
    queue.copy(entries.data, values.data(), values.size() * sizeof(double));
  };
}

/// ρ^|i − j|, whose Cholesky factor is known in closed form.
Entry autoregressive(double rho) {
  return [=](Index i, Index j) { return std::pow(rho, std::abs(i - j)); };
}

Entry on_grid(Index side, const std::function<double(double)>& correlation) {
  const Table grid = Grid{.dimensions = 2, .cells = {side, side, 1}}.centres();
  return [=, points = grid.select_rows(kd_order(grid, std::array{1.0, 1.0}))](Index i, Index j) {
    return correlation(std::hypot(points.at(i, 0) - points.at(j, 0), points.at(i, 1) - points.at(j, 1)));
  };
}

/// ‖L Lᵀ − A‖/‖A‖, by plain loops.
double residual(Queue& queue, const TileMatrix& factor, const Entry& entry) {
  const TileLayout& layout = factor.layout();
  const Index n = layout.order;
  const Matrix<double> dense(queue, n, n);
  for (const auto [i, j] : layout.own_tiles()) {
    factor(i, j).read(queue, dense.view()
                                 .row_range(layout.first(i), layout.extent(i))
                                 .column_range(layout.first(j), layout.extent(j)));
  }
  const std::vector<double> l = dense.to_host();
  double error = 0;
  double size = 0;
  for (Index j = 0; j < n; ++j) {
    std::vector<double> column(n);
    for (Index k = 0; k <= j; ++k) {
      for (Index i = 0; i < n; ++i) column[i] += l[i + k * n] * l[j + k * n];
    }
    for (Index i = 0; i < n; ++i) {
      error += square(column[i] - entry(i, j));
      size += square(entry(i, j));
    }
  }
  return std::sqrt(error / size);
}

/// The second of two draws.
template <class T>
std::vector<double> autoregressive_draw(double rho, const Execution& execution) {
  const Streams streams(execution.device);
  const TileLayout layout{.order = 101, .tile_size = 24};  // ragged
  TileMatrix factor(*streams.queue, layout, PrecisionPlan::all_fp64(layout),
                    generator_of(autoregressive(rho), layout, *streams.queue));
  EXPECT_TRUE(cholesky(streams, factor, execution));
  std::vector<Accumulator<T>> draw(layout.order, NAN);
  const auto keep = [&](MatrixView<Accumulator<T>> block, Index first_row, Index /*first_draw*/) {
    streams.queue->copy(&draw[first_row], block.column_range(1, 1).data, block.rows * sizeof(draw[0]));
  };
  Trmm<T>(*streams.blas, factor).draw(7, 2, keep, execution);
  return {draw.begin(), draw.end()};
}

TEST_P(Tiles, CholeskyThenTrmmIsTheAutoregressiveRecurrence) {
  constexpr double rho = 0.97;
  std::vector<double> expected = Random{.seed = 7, .use = RandomUse::field_draws}.normal_column(101, 1);
  for (Index i = 1; i < 101; ++i)
    expected[i] = rho * expected[i - 1] + std::sqrt(1 - rho * rho) * expected[i];
  EXPECT_LT(largest_difference(autoregressive_draw<double>(rho, execution()), expected), 1e-12);
  // A row has unit length and its operands have 11 bits, so errors are a few times 2⁻¹¹, and no smaller.
  const double half_error = largest_difference(autoregressive_draw<Half>(rho, execution()), expected);
  EXPECT_LT(half_error, 4 * 0x1p-11);
  EXPECT_GT(half_error, 1e-5);
}

TEST_P(Tiles, CholeskyReportsAnIndefiniteMatrix) {
  const Streams streams(device());
  const TileLayout layout{.order = 101, .tile_size = 24};
  const Entry late_fault = [](Index i, Index j) {
    return i + j == 150 && i != j ? 1 : autoregressive(0.5)(i, j);
  };
  TileMatrix matrix(*streams.queue, layout, PrecisionPlan::all_fp64(layout),
                    generator_of(late_fault, layout, *streams.queue));
  EXPECT_FALSE(cholesky(streams, matrix, execution()));
}

TEST_P(Tiles, TheResidualFollowsTheToleranceAndTheProbesMeasureIt) {
  const Streams streams(device());
  const TileLayout layout{.order = square(Index{27}), .tile_size = 32};
  const Entry entry = on_grid(27, [](double distance) { return std::exp(-distance / 0.033); });
  const TileGenerator generate = generator_of(entry, layout, *streams.queue);
  const MatrixSketch sketch(*streams.blas, layout, generate);
  double previous_bytes = 0;
  for (const double tolerance : {1e-4, 1e-6, 1e-8, 1e-10, 1e-12}) {
    SCOPED_TRACE(tolerance);
    const PrecisionPlan plan = sketch.sizes().plan(layout, tolerance);
    TileMatrix factor(*streams.queue, layout, plan, generate);
    ASSERT_TRUE(cholesky(streams, factor, execution()));
    const double found = residual(*streams.queue, factor, entry);
    EXPECT_LT(found, tolerance);
    EXPECT_GT(found, tolerance / 1000);
    EXPECT_NEAR(sketch.error_of(factor).relative / found, 1, 0.2);
    EXPECT_GT(TileMatrix::bytes(layout, plan.map),
              std::exchange(previous_bytes, TileMatrix::bytes(layout, plan.map)));
  }
}

TEST(PrecisionPlans, FollowTheRuleAndKeepLargeEntriesOutOfFp16) {
  // ‖A‖ is 30, and so r is a tenth of each norm.
  const TileLayout layout{.order = 30, .tile_size = 10};
  const double diagonal = std::sqrt((900 - 2 * (4 + 4.41 + 1e-8)) / 3);
  TileSizes sizes{.norms = {diagonal, 2.1, diagonal, 1e-4, 2, diagonal},
                  .largest = {1, 0.5, 1, 1e-4, 0.5, 1}};
  using enum TilePrecision;
  EXPECT_THAT(sizes.plan(layout, 1e-4).map.tiles, ::testing::ElementsAre(fp64, fp32, fp64, fp16, fp16, fp64));
  EXPECT_THAT(sizes.plan(layout, 1e-9).map.tiles, ::testing::ElementsAre(fp64, fp64, fp64, fp32, fp64, fp64));
  const PrecisionPlan automatic = sizes.automatic_plan(layout, 1e-4);
  EXPECT_DOUBLE_EQ(automatic.tolerance, 0.9e-4);
  EXPECT_EQ(automatic.map.at(2, 1), fp32);
}

TEST_P(Tiles, ASmoothMatrixEscalatesUnlessTheToleranceIsGiven) {
  const Streams streams(device());
  const TileLayout layout{.order = 400, .tile_size = 32};
  const Entry entry = on_grid(20, [](double distance) { return std::exp(-square(distance / 0.2)); });
  const TileGenerator generate = generator_of(entry, layout, *streams.queue);
  SimulatedSet report;
  std::vector<std::string> warnings;
  EXPECT_LT(residual(*streams.queue, factorise(streams, layout, generate, {}, execution(), report, warnings),
                     entry),
            1e-9);
  EXPECT_THAT(warnings, ::testing::ElementsAre(HasSubstr("precision was raised")));
  EXPECT_THROW(factorise(streams, layout, generate, {.tolerance = 1e-4}, execution(), report, warnings),
               NumericalError);
}

TEST_P(Tiles, AGivenToleranceIsObeyedAndItsFailedChecksAreReported) {
  const Streams streams(device());
  const TileLayout layout{.order = 400, .tile_size = 32};
  const Entry entry = on_grid(20, [](double distance) { return std::exp(-distance / 0.1); });
  SimulatedSet report;
  std::vector<std::string> warnings;
  factorise(streams, layout, generator_of(entry, layout, *streams.queue), {.tolerance = 0.1}, execution(),
            report, warnings);
  EXPECT_EQ(std::ranges::count(report.precisions.tiles, TilePrecision::fp16), 13 * 12 / 2);
  EXPECT_THAT(warnings, ::testing::Contains(HasSubstr("large entries in FP16")));
}

}  // namespace
}  // namespace brink::testing
