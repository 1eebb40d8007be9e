#pragma once

#include <span>
#include <vector>

#include "brink/table.hpp"

namespace brink::emulator {

struct GlobalFit {
  std::vector<double> input_scales;  ///< √θ for each input; 0 for a constant one
  double nugget = 0;
};

/// Fits one separable GP to all rows, by maximum likelihood. Any number of centred outputs Y share it and one
/// variance; they enter through `gram`, which is Y Yᵀ.
GlobalFit fit_globally(const Table& inputs, std::span<const double> gram);

}  // namespace brink::emulator
