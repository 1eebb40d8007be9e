#include "emulator/exact/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "emulator/exact/exact_gp.hpp"
#include "emulator/exact/loops.hpp"
#include "emulator/fit/bounded_bfgs.hpp"
#include "platform/linalg/column_sizes.hpp"
#include "platform/linalg/diagonal.hpp"

namespace brink::emulator {
namespace {

// The search runs over log θ, for inputs of width 1, and over the nugget's logarithm, shifted to the same
// bounds.
constexpr ThetaBounds exact_bounds{.lower = 1e-6, .upper = 1e9};
constexpr double nugget_shift = exact_bounds.lower / smallest_exact_nugget;

/// The mean log likelihood of a value. With α = K⁻¹y and Q = mean(α αᵀ/σ²) − K⁻¹, its slope along any
/// parameter is tr(Q K′)/2n.
class ExactLikelihood {
 public:
  ExactLikelihood(const Table& inputs, const Table& outputs, bool centre, Blas& blas)
      : inputs_(&inputs),
        blas_(&blas),
        n_(inputs.rows()),
        origin_(offsets_of(inputs, true)),
        values_(standardised(outputs, centre)),
        correlations_(blas.queue(), n_, n_),
        factor_(blas.queue(), n_, n_) {}

  [[nodiscard]] bool has_outputs() const { return values_.columns() > 0; }

  /// The slopes are along each log θ, and then along the nugget's logarithm.
  double at(const GlobalFit& fit, std::span<double> slopes) {
    Queue& queue = blas_->queue();
    const Table points = in_lengthscales(*inputs_, origin_, fit.input_scales);
    const Matrix<double> columns = rows_as_columns(queue, points);
    for_each_entry(queue, n_, n_,
                   FillCorrelations{.row_points = columns.view(),
                                    .column_points = columns.view(),
                                    .result = correlations_.view(),
                                    .is_lower_only = true});
    queue.copy(factor_.view().data, correlations_.view().data, n_ * n_ * sizeof(double));
    for_each_entry(queue, n_, 1, AddToDiagonal{.matrix = factor_.view(), .amount = fit.nugget});
    if (!blas_->cholesky(factor_.view())) return -HUGE_VAL;

    const auto count = static_cast<double>(n_);
    const auto outputs = static_cast<double>(values_.columns());
    double value = 0;
    for (const double pivot : diagonal_of(queue, factor_.view())) value -= std::log(pivot) / count;
    const Matrix<double> whitened = as_matrix(queue, values_);
    blas_->trsm_left(factor_.view(), whitened.view());
    const auto sizes = measure_columns(queue, whitened.view());
    std::vector<double> weighted = whitened.to_host();
    for (Index o = 0; o < values_.columns(); ++o) {
      const double variance = sizes[o].sum_of_squares / count;
      value -= std::log(variance) / (2 * outputs);
      for (Index i = 0; i < n_; ++i) weighted[i + o * n_] /= std::sqrt(outputs * variance);
    }
    find_slopes(points, weights_of_slopes({queue, n_, weighted}), fit.nugget, slopes);
    return value;
  }

 private:
  /// Those outputs that vary, at a size whose squares are safe.
  static Table standardised(const Table& outputs, bool centre) {
    const std::vector<double> offsets = offsets_of(outputs, centre);
    Table scaled = outputs;
    std::vector<Index> varying;
    for (Index o = 0; o < outputs.columns(); ++o) {
      const auto [lowest, highest] = std::ranges::minmax(outputs.column(o));
      const double size = std::max(highest - offsets[o], offsets[o] - lowest);
      if (size > 0) varying.push_back(o);
      for (Index i = 0; size > 0 && i < outputs.rows(); ++i)
        scaled.at(i, o) = (outputs.at(i, o) - offsets[o]) / size;
    }
    return scaled.select_columns(varying);
  }

  /// The lower triangle of Q. Working in panels skips most of the zeros in L⁻ᵀ.
  [[nodiscard]] Matrix<double> weights_of_slopes(const Matrix<double>& whitened) const {
    Queue& queue = blas_->queue();
    const Matrix<double> inverse = identity(queue, n_);
    const Index panel = queue.device() == Device::cpu ? 2 * cpu::repeatable.order : n_;
    for (Index first = 0; first < n_; first += panel) {
      const Index rest = n_ - first;
      blas_->trsm_right_transposed(
          factor_.view().row_range(first, rest).column_range(first, rest),
          inverse.view().row_range(first, std::min(panel, rest)).column_range(first, rest));
    }
    const Matrix<double> alpha(queue, n_, whitened.view().columns);
    blas_->gemm(inverse.view(), whitened.view(), alpha.view());
    Matrix<double> q(queue, n_, n_);
    blas_->gemm(1, alpha.view(), Op::none, alpha.view(), Op::transpose, 0, q.view());
    for (Index first = 0; first < n_; first += panel) {
      const Index end = std::min(n_, first + panel);
      blas_->syrk_update(inverse.view().row_range(0, end).column_range(first, end - first),
                         q.view().row_range(0, end).column_range(0, end));
    }
    return q;
  }

  /// With M the part of Q∘K below the diagonal, Σ M_ij (x_i − x_j)² comes from M times 1, x and x².
  void find_slopes(const Table& points, const Matrix<double>& q, double nugget,
                   std::span<double> slopes) const {
    Queue& queue = blas_->queue();
    const auto count = static_cast<double>(n_);
    const std::vector<double> diagonal = diagonal_of(queue, q.view());
    slopes.back() = nugget * std::accumulate(diagonal.begin(), diagonal.end(), 0.0) / (2 * count);
    for_each_entry(queue, n_, n_, WeighLowerTriangle{.matrix = q.view(), .weights = correlations_.view()});
    const Index dimensions = points.columns();
    std::vector<double> powers;
    for (Index i = 0; i < n_; ++i) {
      powers.push_back(1);
      for (const double x : points.row(i)) powers.insert(powers.end(), {x, x * x});
    }
    const Index terms = 1 + 2 * dimensions;
    const Matrix<double> product(queue, terms, n_);
    blas_->gemm(Matrix<double>(queue, terms, powers).view(), q.view(), product.view());
    const std::vector<double> sums = product.to_host();
    for (Index d = 0; d < dimensions; ++d) {
      slopes[d] = 0;
      for (Index j = 0; j < n_; ++j) {
        const double x = points.at(j, d);
        const double* const own = &sums[j * terms];
        slopes[d] += (x * x * own[0] - 2 * x * own[1 + 2 * d] + own[2 + 2 * d]) / count;
      }
    }
  }

  const Table* inputs_;
  Blas* blas_;
  Index n_;
  std::vector<double> origin_;
  Table values_;
  Matrix<double> correlations_;
  Matrix<double> factor_;
};

}  // namespace

GlobalFit fit_exactly(const Table& inputs, const Table& outputs, const GlobalFit& start,
                      const ExactFitSettings& settings, Blas& blas) {
  ExactLikelihood likelihood(inputs, outputs, settings.centre, blas);
  if (!likelihood.has_outputs() || !(settings.fits_scales || settings.fits_nugget)) return start;
  const std::vector<double>& widths = settings.input_widths;
  const auto dimensions = static_cast<int>(widths.size());
  const BoundedBfgs::Settings search{.lower = std::log(exact_bounds.lower),
                                     .upper = std::log(exact_bounds.upper),
                                     .tolerance = 2e-2,
                                     .curvature = 0.1};
  std::vector<double> storage(BoundedBfgs::storage_size(dimensions + 1));
  BoundedBfgs bfgs(dimensions + 1, storage.data(), search);
  const std::span trial(bfgs.trial(), dimensions + 1);
  const std::span slopes(bfgs.trial_gradient(), dimensions + 1);
  for (int d = 0; d < dimensions; ++d)
    trial[d] = widths[d] > 0 ? 2 * std::log(start.input_scales[d] / widths[d]) : 0;
  trial.back() = std::log(nugget_shift * start.nugget);
  for (double& logarithm : trial) logarithm = std::clamp(logarithm, search.lower, search.upper);

  GlobalFit fit = start;
  GlobalFit best = start;
  best.likelihood = -HUGE_VAL;
  const double worthwhile = 0.05 / static_cast<double>(inputs.rows());
  int idle = 0;
  for (auto state = BoundedBfgs::State::searching; state == BoundedBfgs::State::searching && idle < 4;) {
    for (int d = 0; settings.fits_scales && d < dimensions; ++d)
      fit.input_scales[d] = widths[d] * std::exp(trial[d] / 2);
    if (settings.fits_nugget) fit.nugget = std::exp(trial.back()) / nugget_shift;
    fit.likelihood = likelihood.at(fit, slopes);
    idle = fit.likelihood > best.likelihood + worthwhile ? 0 : idle + 1;
    if (fit.likelihood > best.likelihood) best = fit;
    if (!settings.fits_scales) std::ranges::fill(slopes.first(dimensions), 0);
    if (!settings.fits_nugget) slopes.back() = 0;
    state = bfgs.advance(fit.likelihood);
  }
  return best;
}

}  // namespace brink::emulator
