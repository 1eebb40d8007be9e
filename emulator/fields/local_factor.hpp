#pragma once

#include <span>
#include <vector>

#include "brink/table.hpp"
#include "platform/linalg/small_cholesky.hpp"

namespace brink::emulator {

/// The Cholesky factor of a site's design, K = L Lᵀ, for inputs in units of their lengthscales. With it, a
/// prediction is a weighted sum of the design's outputs, however many outputs there are.
class LocalFactor {
 public:
  LocalFactor(const Table& inputs, std::span<const int> design, std::span<const double> site, double nugget);

  /// w = L⁻¹k
  [[nodiscard]] std::vector<double> whitened_correlation() const;
  /// v = 1 + g − wᵀw
  [[nodiscard]] double variance() const;

  /// Sets the design's entries of `weights`, which has one for each training row, so that their sum with the
  /// outputs Y is xᵀL⁻¹(Y − Ȳ) + mean_share × Ȳ. Ȳ is the mean over the design.
  void to_weights(std::vector<double> x, double mean_share, std::span<double> weights) const;

 private:
  std::span<const int> design_;
  double nugget_;
  SmallCholesky factor_;
};

/// exp(−|a − b|²)
double correlation(std::span<const double> a, std::span<const double> b);

}  // namespace brink::emulator
