#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "brink/table.hpp"
#include "platform/math/random.hpp"

namespace brink::testing {

/// Infinite if the lengths differ or a value is NaN.
inline double largest_difference(std::span<const double> a, std::span<const double> b) {
  if (a.size() != b.size() || a.empty()) return HUGE_VAL;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) || std::isnan(b[i])) return HUGE_VAL;
    if (a[i] != b[i]) largest = std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

inline double mean_of(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2;
}

inline std::vector<double> normals(Index count, std::uint64_t seed) {
  return Random{.seed = seed}.normal_column(count, 0);
}

/// Uniform in the unit cube.
inline Table random_points(Index rows, int dimensions, std::uint64_t seed) {
  Table table;
  for (int d = 0; d < dimensions; ++d) table.names.push_back(std::to_string(d));
  for (Index i = 0; i < rows * dimensions; ++i) table.values.push_back(Random{.seed = seed}.uniform(i));
  return table;
}

/// Dense Gaussian elimination in extended precision: a check that shares no code with the product. It does
/// not pivot, so every leading block must be regular.
class DenseSystem {
 public:
  template <class Entry>
  DenseSystem(Index order, const Entry& entry) : order_(order) {
    for (Index k = 0; k < order * order; ++k) factors_.push_back(entry(k / order, k % order));
    for (Index k = 0; k < order; ++k) {
      for (Index i = k + 1; i < order; ++i) {
        factors_[i * order + k] /= at(k, k);
        for (Index j = k + 1; j < order; ++j) factors_[i * order + j] -= at(i, k) * at(k, j);
      }
    }
  }

  /// aᵀ A⁻¹ b
  [[nodiscard]] double form(std::span<const double> a, std::span<const double> b) const {
    std::vector<long double> x(b.begin(), b.end());
    for (Index i = 0; i < order_; ++i) {
      for (Index j = 0; j < i; ++j) x[i] -= at(i, j) * x[j];
    }
    long double sum = 0;
    for (Index i = order_ - 1; i >= 0; --i) {
      for (Index j = i + 1; j < order_; ++j) x[i] -= at(i, j) * x[j];
      x[i] /= at(i, i);
      sum += a[i] * x[i];
    }
    return static_cast<double>(sum);
  }

  [[nodiscard]] double log_determinant() const {
    long double sum = 0;
    for (Index i = 0; i < order_; ++i) sum += std::log(std::abs(at(i, i)));
    return static_cast<double>(sum);
  }

 private:
  [[nodiscard]] long double at(Index i, Index j) const { return factors_[i * order_ + j]; }

  Index order_;
  std::vector<long double> factors_;
};

}  // namespace brink::testing
