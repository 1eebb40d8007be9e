#include "uq/tile/sketch.hpp"

#include "platform/linalg/column_sizes.hpp"
#include "platform/math/random.hpp"

namespace brink::uq {
namespace {

std::vector<double> random_signs(Index rows, Index columns) {
  const Random random{.use = RandomUse::error_probes};
  std::vector<double> signs(rows * columns);
  for (Index i = 0; i < rows; ++i) {
    const std::uint32_t bits = random.words(i, 0)[0];
    for (Index j = 0; j < columns; ++j) signs[i + j * rows] = (bits >> j & 1U) != 0 ? 1 : -1;
  }
  return signs;
}

}  // namespace

MatrixSketch::MatrixSketch(Blas& blas, const TileLayout& layout, const TileGenerator& generate)
    : blas_(&blas),
      layout_(layout),
      sizes_{.norms = std::vector<double>(layout.tile_count()),
             .largest = std::vector<double>(layout.tile_count())},
      probes_(blas.queue(), layout.order, random_signs(layout.order, probe_count)) {
  const Matrix<double> scratch(blas.queue(), layout.extent(0), layout.extent(0));
  const Matrix<double> products(blas.queue(), layout.order, probe_count);
  for (const auto [i, j] : layout.own_tiles()) {
    const MatrixView<double> tile =
        scratch.view().row_range(0, layout.extent(i)).column_range(0, layout.extent(j));
    generate({i, j}, tile);
    blas.gemm(1, tile, Op::none, rows_of(probes_, j), Op::none, 1, rows_of(products, i));
    if (i != j) blas.gemm(1, tile, Op::transpose, rows_of(probes_, i), Op::none, 1, rows_of(products, j));

    MeasureColumns::Value size;
    for (const auto& column : measure_columns(blas.queue(), tile))
      size = MeasureColumns::combine(size, column);
    sizes_.norms[TileLayout::number({i, j})] = std::sqrt(size.sum_of_squares);
    sizes_.largest[TileLayout::number({i, j})] = size.largest;
  }
  layout.ranks.sum(sizes_.norms);
  layout.ranks.sum(sizes_.largest);
  products_ = summed(products);
}

MatrixView<double> MatrixSketch::rows_of(const Matrix<double>& vectors, Index tile_row) const {
  return vectors.view().row_range(layout_.first(tile_row), layout_.extent(tile_row));
}

std::vector<double> MatrixSketch::summed(const Matrix<double>& vectors) const {
  std::vector<double> values = vectors.to_host();
  layout_.ranks.sum(values);
  return values;
}

std::vector<double> MatrixSketch::times(const TileMatrix& factor, Op op,
                                        const Matrix<double>& vectors) const {
  Queue& queue = blas_->queue();
  const Matrix<double> scratch(queue, layout_.extent(0), layout_.extent(0));
  const Matrix<double> products(queue, layout_.order, probe_count);
  for (const auto [i, j] : layout_.own_tiles()) {
    blas_->gemm(1, factor(i, j).in_fp64(queue, scratch.view()), op, rows_of(vectors, op == Op::none ? j : i),
                Op::none, 1, rows_of(products, op == Op::none ? i : j));
  }
  return summed(products);
}

FactorError MatrixSketch::error_of(const TileMatrix& factor) const {
  const Index order = layout_.order;
  const std::vector<double> found =
      times(factor, Op::none, {blas_->queue(), order, times(factor, Op::transpose, probes_)});
  // The mean square of (E z)_i over random signs z is the squared norm of row i.
  double largest = 0;
  double total = 0;
  for (Index i = 0; i < order; ++i) {
    double row = 0;
    for (Index k = i; k < std::ssize(found); k += order) row += square(found[k] - products_[k]) / probe_count;
    largest = std::max(largest, row);
    total += row;
  }
  if (!std::isfinite(total)) return {.largest_row = HUGE_VAL, .relative = HUGE_VAL};
  return {.largest_row = std::sqrt(largest),
          .relative = std::sqrt(total) / (factor.plan().rms_entry * static_cast<double>(order))};
}

}  // namespace brink::uq
