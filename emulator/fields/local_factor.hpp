#pragma once

#include <span>
#include <vector>

#include "brink/table.hpp"
#include "platform/linalg/small_cholesky.hpp"

namespace brink::emulator {

/// What a design says of a site.
struct WhitenedSite {
  std::vector<double> correlations;  ///< w = L⁻¹k
  double variance = 0;               ///< v = 1 + g − wᵀw
};

/// The Cholesky factor of a design, K = L Lᵀ, for inputs in units of their lengthscales. With it, a
/// prediction is a weighted sum of the design's outputs, however many outputs there are.
class LocalFactor {
 public:
  /// The inputs must outlive it.
  LocalFactor(const Table& inputs, std::span<const int> design, double nugget);

  [[nodiscard]] const std::vector<int>& design() const { return design_; }
  [[nodiscard]] WhitenedSite whiten(std::span<const double> site) const;

  /// Sets the design's entries of `weights`, which has one for each training row, so that their sum with the
  /// outputs Y is xᵀL⁻¹(Y − Ȳ) + mean_share × Ȳ. Ȳ is the mean over the design.
  void to_weights(std::vector<double> x, double mean_share, std::span<double> weights) const;
  /// Likewise, so that the sum is the excess of one of the design's rows over what the others predict for it.
  void left_out_error(Index row, std::span<double> weights) const;

 private:
  const Table* inputs_;
  std::vector<int> design_;
  double nugget_;
  SmallCholesky factor_;
};

/// exp(−|a − b|²)
double correlation(std::span<const double> a, std::span<const double> b);

}  // namespace brink::emulator
