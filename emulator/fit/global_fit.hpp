#pragma once

#include <span>
#include <vector>

#include "brink/table.hpp"

namespace brink::emulator {

struct GlobalFit {
  std::vector<double> input_scales;  ///< √θ for each input; 0 for a constant one
  double nugget = 0;
  double likelihood = 0;  ///< a logarithm, for comparing fits to the same rows

  /// The shortest scale, in widths of its input.
  [[nodiscard]] double strongest(std::span<const double> widths) const;
  /// The inputs whose scales are so much longer than that that they hardly count.
  [[nodiscard]] std::vector<std::size_t> weak_inputs(std::span<const double> widths) const;
  /// A search that has written off an input takes its effect for noise, and finds no slope that leads back.
  /// This is a start for another search, in which all weak inputs count as much as the strongest.
  [[nodiscard]] GlobalFit with_weak_inputs_restored(std::span<const double> widths) const;
};

/// Fits one separable GP to all rows, by maximum likelihood. Any number of centred outputs Y share it and one
/// variance; they enter through `gram`, which is Y Yᵀ.
GlobalFit fit_globally(const Table& inputs, std::span<const double> gram);

}  // namespace brink::emulator
