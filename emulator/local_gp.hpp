#pragma once

#include <span>
#include <vector>

#include "brink/emulator.hpp"
#include "emulator/model.hpp"
#include "platform/buffer.hpp"

namespace brink::emulator {

/// A site's design and Cholesky factor, K = L Lᵀ. With these, a prediction is a weighted sum of the design's
/// outputs, however many outputs there are.
class LocalFactor {
 public:
  /// `rows` holds [Lᵀ | L⁻¹k], row by row.
  LocalFactor(std::span<const int> design, std::span<const double> rows, double nugget)
      : design_(design), rows_(rows), nugget_(nugget) {}

  [[nodiscard]] std::span<const int> design() const { return design_; }
  /// w = L⁻¹k
  [[nodiscard]] std::vector<double> whitened_correlation() const;
  /// v = 1 + g − wᵀw
  [[nodiscard]] double variance() const;
  /// x ← L⁻ᵀx. Applied to w, it gives the weights of the predictive mean.
  void solve_transposed(std::span<double> x) const;

 private:
  [[nodiscard]] double at(Index row, Index column) const {
    return rows_[row * (std::ssize(design_) + 1) + column];
  }

  std::span<const int> design_;
  std::span<const double> rows_;
  double nugget_;
};

/// The results of a batch of sites, on the host, arranged as in Batch.
struct SiteResults {
  int design_size = 0;
  double nugget = 0;
  std::vector<int> designs;
  std::vector<double> theta;
  std::vector<double> mean;
  std::vector<double> scale;
  std::vector<double> factors;

  [[nodiscard]] LocalFactor factor(Index site) const;
};

/// The sizes and settings of a model, without its data.
Model describe_model(const Table& inputs, const Table& outputs, const EmulatorSettings& settings);

enum class Factors { discard, keep };

/// Training data on a device, ready for batches of sites.
class LocalGp {
 public:
  /// The settings must come from resolve(). Without outputs, it still finds designs and factors.
  LocalGp(const Table& inputs, const Table& outputs, const EmulatorSettings& settings, Queue& queue);

  /// A number of sites that keeps the device busy for a moment.
  [[nodiscard]] Index batch_size() const;
  /// The sites' inputs come row by row.
  [[nodiscard]] SiteResults solve(std::span<const double> sites, Factors factors) const;

 private:
  Queue* queue_;
  Buffer<double> inputs_;
  Buffer<double> outputs_;
  Buffer<double> theta_;
  Model model_;
};

}  // namespace brink::emulator
