#include "uq/simulation/screening.hpp"

#include <algorithm>
#include <cmath>

#include "uq/kriging/scores.hpp"

namespace brink::uq {

ScreeningBand::ScreeningBand(std::span<const double> scores, double alpha) : target_(alpha) {
  constexpr double negligible_score = -10;  // Φ is 8e-24 there, so these need no sorting
  for (Index i = 0; i < std::ssize(scores); ++i) {
    if (scores[i] > negligible_score && std::isfinite(scores[i])) ranked_.emplace_back(scores[i], i);
  }
  std::ranges::sort(ranked_);
  for (; !has_all() && sum_ + normal_probability(ranked_[end_].first) < 1e-4 * alpha; begin_ = ++end_) {
    sum_ += normal_probability(ranked_[end_].first);
  }
  widen();
}

void ScreeningBand::widen() {
  target_ = 3 * std::max(target_, sum_);
  while (!has_all() && sum_ <= target_) sum_ += normal_probability(ranked_[end_++].first);
}

std::vector<Index> ScreeningBand::sites() const {
  std::vector<Index> chosen;
  for (Index k = begin_; k < end_; ++k) chosen.push_back(ranked_[k].second);
  return chosen;
}

}  // namespace brink::uq
