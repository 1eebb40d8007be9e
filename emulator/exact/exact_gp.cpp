#include "emulator/exact/exact_gp.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "brink/errors.hpp"
#include "emulator/exact/loops.hpp"
#include "platform/linalg/column_sizes.hpp"
#include "platform/linalg/diagonal.hpp"

namespace brink::emulator {
namespace {

/// A site's place within its block of the solve can change its rounding.
constexpr Index site_block = cpu::repeatable.order;

/// Sites are predicted this many at a time.
Index site_batch(Index rows) {
  return site_block * std::clamp<Index>((Index{1} << 26) / std::max<Index>(rows * site_block, 1), 16, 256);
}

std::vector<Index> row_numbers(Index first, Index count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

}  // namespace

std::vector<double> offsets_of(const Table& outputs, bool centre) {
  std::vector<double> offsets(outputs.columns());
  for (Index o = 0; centre && o < outputs.columns(); ++o) {
    // Summing differences keeps a constant output exact.
    for (Index row = 0; row < outputs.rows(); ++row) offsets[o] += outputs.at(row, o) - outputs.at(0, o);
    offsets[o] = outputs.at(0, o) + offsets[o] / static_cast<double>(outputs.rows());
  }
  return offsets;
}

Matrix<double> less_offsets(Queue& queue, Table outputs, std::span<const double> offsets) {
  for (std::size_t k = 0; k < outputs.values.size(); ++k) outputs.values[k] -= offsets[k % offsets.size()];
  return as_matrix(queue, outputs);
}

Table in_lengthscales(Table points, std::span<const double> origin, std::span<const double> input_scales) {
  const std::vector<double> weights = weights_of(input_scales);
  for (std::size_t k = 0; k < points.values.size(); ++k)
    points.values[k] = (points.values[k] - origin[k % origin.size()]) * weights[k % weights.size()];
  return points;
}

ExactGp::ExactGp(const Table& inputs, const Table& outputs, GlobalFit fit, bool centre, Blas& blas)
    : blas_(&blas),
      fit_(std::move(fit)),
      origin_(offsets_of(inputs, true)),
      offsets_(offsets_of(outputs, centre)),
      points_(rows_as_columns(blas.queue(), in_lengthscales(inputs, origin_, fit_.input_scales))),
      factor_(blas.queue(), inputs.rows(), inputs.rows()),
      whitened_(less_offsets(blas.queue(), outputs, offsets_)) {
  factorise();
  blas.trsm_left(factor_.view(), whitened_.view());
  for (const auto& column : measure_columns(blas.queue(), whitened_.view()))
    variances_.push_back(column.sum_of_squares / static_cast<double>(rows()));
}

void ExactGp::factorise() {
  Queue& queue = blas_->queue();
  const MatrixView<double> matrix = factor_.view();
  for (;; fit_.nugget = 10 * std::max(fit_.nugget, smallest_exact_nugget)) {
    if (fit_.nugget > 1e30) throw NumericalError("the training rows' correlation matrix is singular");
    for_each_entry(queue, rows(), rows(),
                   FillCorrelations{.row_points = points_.view(),
                                    .column_points = points_.view(),
                                    .result = matrix,
                                    .is_lower_only = true});
    for_each_entry(queue, rows(), 1, AddToDiagonal{.matrix = matrix, .amount = fit_.nugget});
    // Without rounding, no squared pivot would be below the nugget.
    if (blas_->cholesky(matrix) && square(std::ranges::min(diagonal_of(queue, matrix))) > fit_.nugget / 2)
      return;
  }
}

void ExactGp::append_scales(double variance, SiteResults& results) const {
  for (const double own : variances_)
    results.scale.push_back(std::sqrt(own * std::max(variance, fit_.nugget)));
}

SiteResults ExactGp::predict(const Table& sites, Index first, Index count,
                             const std::function<void(double)>& on_progress) const {
  Queue& queue = blas_->queue();
  const Index outputs = std::ssize(offsets_);
  const Index begin = first - first % site_block;
  const Index end = std::min(sites.rows(), divide_up(first + count, site_block) * site_block);
  const Index batch = std::min(site_batch(rows()), end - begin);
  const Matrix<double> correlations(queue, rows(), batch);
  SiteResults results;
  for (Index start = begin; start < end; start += batch) {
    const Index size = std::min(batch, end - start);
    const Matrix<double> points = rows_as_columns(
        queue, in_lengthscales(sites.select_rows(row_numbers(start, size)), origin_, fit_.input_scales));
    const MatrixView<double> b = correlations.view().column_range(0, size);
    for_each_entry(
        queue, rows(), size,
        FillCorrelations{.row_points = points_.view(), .column_points = points.view(), .result = b});
    blas_->trsm_left(factor_.view(), b);
    const Matrix<double> product(queue, outputs, size);
    blas_->gemm(1, whitened_.view(), Op::transpose, b, Op::none, 0, product.view());
    const std::vector<double> means = product.to_host();
    const auto explained = measure_columns(queue, b);
    for (Index s = std::max<Index>(first - start, 0); s < std::min(size, first + count - start); ++s) {
      for (Index o = 0; o < outputs; ++o) results.mean.push_back(offsets_[o] + means[s * outputs + o]);
      append_scales(1 + fit_.nugget - explained[s].sum_of_squares, results);
    }
    if (on_progress)
      on_progress(static_cast<double>(start + size - begin) / static_cast<double>(end - begin));
  }
  return results;
}

/// A left-out row's error is (K⁻¹Y)_i/K⁻¹_ii, with variance 1/K⁻¹_ii. For the last rows, both follow from the
/// last corner of L alone.
SiteResults ExactGp::leave_out_last(const Table& outputs, Index count) const {
  Queue& queue = blas_->queue();
  const Index first = rows() - count;
  const Matrix<double> inverse = identity(queue, count);
  blas_->trsm_left(factor_.view().row_range(first, count).column_range(first, count), inverse.view());
  const Matrix<double> product(queue, outputs.columns(), count);
  blas_->gemm(1, whitened_.view().row_range(first, count), Op::transpose, inverse.view(), Op::none, 0,
              product.view());
  const std::vector<double> weights = product.to_host();
  const auto precisions = measure_columns(queue, inverse.view());
  SiteResults results;
  for (Index i = 0; i < count; ++i) {
    const double variance = 1 / precisions[i].sum_of_squares;
    for (Index o = 0; o < outputs.columns(); ++o)
      results.mean.push_back(outputs.at(first + i, o) - variance * weights[i * outputs.columns() + o]);
    append_scales(variance, results);
  }
  return results;
}

double ExactGp::bytes_needed(Index rows, Index outputs) {
  return sizeof(double) * static_cast<double>(rows) *
         static_cast<double>(rows + site_batch(rows) + 2 * outputs);
}

}  // namespace brink::emulator
