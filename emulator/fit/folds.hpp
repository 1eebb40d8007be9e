#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "emulator/left_out.hpp"
#include "emulator/local_gp.hpp"
#include "platform/math/sampling.hpp"

namespace brink::emulator {

/// Trains on some rows alone, and predicts others.
using FoldPredictor =
    std::function<SiteResults(std::span<const Index> kept, std::span<const Index> left_out)>;

/// Predicts every row from the four fifths of the rows that are in other folds.
inline LeftOutRows leave_out_fifths(Index rows, const FoldPredictor& predict) {
  constexpr Index folds = 5;
  const std::vector<Index> order = shuffled(rows, rows, {.use = RandomUse::calibration_rows});
  LeftOutRows result{.degrees_of_freedom = static_cast<int>(rows)};
  for (Index fold = 0; fold < std::min(folds, rows); ++fold) {
    std::vector<Index> kept;
    std::vector<Index> left_out;
    for (Index i = 0; i < rows; ++i) (i % folds == fold ? left_out : kept).push_back(order[i]);
    const SiteResults predicted = predict(kept, left_out);
    std::ranges::copy(left_out, std::back_inserter(result.rows));
    std::ranges::copy(predicted.mean, std::back_inserter(result.mean));
    std::ranges::copy(predicted.scale, std::back_inserter(result.scale));
  }
  return result;
}

}  // namespace brink::emulator
