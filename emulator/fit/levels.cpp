#include "emulator/fit/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace brink::emulator {
namespace {

/// Each fold leaves out every third level, so that the gaps stay apart.
constexpr Index level_period = 3;

/// Of one output's entries that are not 0.
double typical_scale(const std::vector<double>& scales, Index output, Index outputs) {
  double sum = 0;
  double count = 0;
  for (Index k = output; k < std::ssize(scales); k += outputs) {
    sum += square(scales[k]);
    count += scales[k] > 0 ? 1 : 0;
  }
  return count > 0 ? std::sqrt(sum / count) : 0;
}

}  // namespace

Index Levels::Input::level_of(double value) const {
  return std::ranges::lower_bound(levels, value) - levels.begin();
}

Levels::Levels(const Table& inputs, const std::vector<Index>& sample) : inputs_(&inputs) {
  for (Index d = 0; d < inputs.columns(); ++d) {
    std::set<double> levels;
    for (const Index row : sample) levels.insert(inputs.at(row, d));
    if (levels.size() < 2 || 2 * levels.size() >= sample.size()) continue;
    for (Index row = 0, count = inputs.rows(); row < count; ++row) levels.insert(inputs.at(row, d));
    gridded_.push_back({.column = d, .levels = {levels.begin(), levels.end()}});
  }
  constexpr Index most_rows = 400;
  for (const Index i :
       sample_without_replacement(std::ssize(sample), most_rows, {.use = RandomUse::calibration_rows}))
    rows_.push_back(sample[i]);
}

bool Levels::lies_between(std::span<const double> site) const {
  return std::ranges::any_of(gridded_, [&](const Input& input) {
    const double value = site[input.column];
    const Index above = std::clamp<Index>(input.level_of(value), 1, std::ssize(input.levels) - 1);
    const double share = (value - input.levels[above - 1]) / (input.levels[above] - input.levels[above - 1]);
    return std::min(std::abs(share), std::abs(1 - share)) > 1e-3;
  });
}

Index Levels::fewest() const {
  Index least = 0;
  for (const Input& input : gridded_)
    least = least == 0 ? std::ssize(input.levels) : std::min(least, std::ssize(input.levels));
  return least;
}

LeftOutRows Levels::leave_out(const Table& outputs, const FoldPredictor& predict) const {
  const Index width = outputs.columns();
  LeftOutRows result{.rows = rows_, .mean = std::vector<double>(rows_.size() * width)};
  result.scale = result.mean;
  std::vector<Index> all_rows(inputs_->rows());
  std::iota(all_rows.begin(), all_rows.end(), 0);
  for (const Input& input : gridded_) {
    const Index count = std::ssize(input.levels);
    std::vector<Index> fold_of(inputs_->rows());
    for (Index row = 0; row < std::ssize(fold_of); ++row) {
      const Index level = input.level_of(inputs_->at(row, input.column));
      fold_of[row] =
          level > 0 && level + 1 < count ? level % level_period : -1;  // sites lie within the outermost
    }
    // Among many levels, one fold has enough of them.
    for (Index fold = 0; fold < (count > 20 ? 1 : level_period); ++fold) {
      std::vector<Index> kept;
      std::ranges::copy_if(all_rows, std::back_inserter(kept),
                           [&](Index row) { return fold_of[row] != fold; });
      std::vector<Index> left_out = rows_;
      std::erase_if(left_out, [&](Index row) { return fold_of[row] != fold; });
      if (left_out.empty() || kept.size() < 3) continue;
      const SiteResults predicted = predict(kept, left_out);
      for (Index k = 0; k < std::ssize(predicted.mean); ++k) {
        const Index row = left_out[k / width];
        const Index entry = width * (std::ranges::lower_bound(rows_, row) - rows_.begin()) + k % width;
        result.mean[entry] = std::hypot(result.mean[entry], predicted.mean[k] - outputs.at(row, k % width));
        result.scale[entry] = std::hypot(result.scale[entry], predicted.scale[k]);
      }
    }
  }
  std::ranges::transform(result.mean, outputs.select_rows(rows_).values, result.mean.begin(), std::plus());
  return result;
}

Table Levels::places_between() const {
  const Random random{.use = RandomUse::local_designs};
  Table places = inputs_->select_rows(rows_);
  for (const Input& input : gridded_) {
    for (Index i = 0; i < places.rows(); ++i) {
      double& value = places.at(i, input.column);
      const Index above = std::max<Index>(input.level_of(value), 1);
      value = std::lerp(input.levels[above - 1], input.levels[above], random.uniform(i, input.column));
    }
  }
  return places;
}

std::vector<double> Levels::interval_factors(const Table& outputs, int degrees_of_freedom,
                                             const FoldPredictor& predict_fold,
                                             const std::function<SiteResults(const Table&)>& predict) const {
  LeftOutRows across = leave_out(outputs, predict_fold);
  across.degrees_of_freedom = degrees_of_freedom;
  const std::vector<double> between = predict(places_between()).scale;
  // A smooth model expects errors to fall vastly when a gap halves. A few levels cannot show that they do.
  const double credible_gain = std::max(2.0, square(std::max(0.0, static_cast<double>(fewest()) - 4)) / 2);
  std::vector<double> factors = across.interval_factors(outputs);
  for (Index o = 0; o < outputs.columns(); ++o) {
    const double usual = typical_scale(between, o, outputs.columns());
    const double gain = usual > 0 ? typical_scale(across.scale, o, outputs.columns()) / usual : 1;
    factors[o] = std::max(1.0, factors[o] * std::max(1.0, gain / credible_gain));
  }
  return factors;
}

}  // namespace brink::emulator
