#include "emulator/fields/local_factor.hpp"

#include <algorithm>
#include <numeric>

#include "brink/errors.hpp"
#include "platform/math/distance.hpp"
#include "platform/math/exponential.hpp"

namespace brink::emulator {
namespace {

BRINK_VECTORISED bool factorise(SmallCholesky& matrix) {
  return matrix.factorise();
}

}  // namespace

double correlation(std::span<const double> a, std::span<const double> b) {
  return exp_of_minus(squared_distance(a, b));
}

LocalFactor::LocalFactor(const Table& inputs, std::span<const int> design, double nugget)
    : inputs_(&inputs),
      design_(design.begin(), design.end()),
      nugget_(nugget),
      factor_(std::ssize(design), 0) {
  const Index n = factor_.order();
  for (Index j = 0; j < n; ++j) {
    factor_(j, j) = 1 + nugget;
    for (Index i = j + 1; i < n; ++i)
      factor_(i, j) = correlation(inputs.row(design[i]), inputs.row(design[j]));
  }
  if (!factorise(factor_)) throw NumericalError("a local design's correlation matrix is singular");
}

WhitenedSite LocalFactor::whiten(std::span<const double> site) const {
  std::vector<double> w;
  w.reserve(design_.size());
  for (const int row : design_) w.push_back(correlation(site, inputs_->row(row)));
  factor_.solve(w);
  const double explained = std::inner_product(w.begin(), w.end(), w.begin(), 0.0);
  return {.correlations = std::move(w), .variance = std::max(0.0, 1 + nugget_ - explained)};
}

void LocalFactor::to_weights(std::vector<double> x, double mean_share, std::span<double> weights) const {
  factor_.solve_transposed(x);
  const double rest = (mean_share - std::accumulate(x.begin(), x.end(), 0.0)) / static_cast<double>(x.size());
  for (std::size_t j = 0; j < x.size(); ++j) weights[design_[j]] = x[j] + rest;
}

/// That is (K⁻¹Y)_i/K⁻¹_ii.
void LocalFactor::left_out_error(Index row, std::span<double> weights) const {
  std::vector<double> x(design_.size());
  x[std::ranges::find(design_, row) - design_.begin()] = 1;
  factor_.solve(x);
  const double precision = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  for (double& value : x) value /= precision;
  to_weights(std::move(x), 0, weights);
}

}  // namespace brink::emulator
