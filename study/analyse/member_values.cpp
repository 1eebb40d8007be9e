#include "study/analyse/member_values.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/device/portable.hpp"
#include "study/analyse/grid_band.hpp"

namespace brink::study {
namespace {

bool goes_by_ratio(const MemberValues& values) {
  const auto is_at_zero = [](double value) { return value <= 0; };
  return std::ranges::none_of(values.own, is_at_zero) && std::ranges::none_of(values.coarse, is_at_zero);
}

/// The design's pairs within one combination of choices.
struct PairDifferences {
  std::vector<double> all;

  [[nodiscard]] double mean() const {
    return std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
  }
};

std::vector<PairDifferences> pair_differences(const MemberValues& values, const Ensemble& ensemble,
                                              const ParameterSpace& space) {
  const bool by_ratio = goes_by_ratio(values);
  std::vector<PairDifferences> each(space.choices().combinations());
  for (const Member& member : ensemble.members) {
    const double own = values.own[member.number];
    const double coarse = values.coarse[member.number];
    if (member.validates || std::isnan(own + coarse)) continue;
    each[space.choices().combination_at(ensemble.points.row(member.number))].all.push_back(
        by_ratio ? std::log(own / coarse) : own - coarse);
  }
  return each;
}

}  // namespace

Allowance Allowance::joined(const Allowance& other) const {
  const auto join = [](const Shift& a, const Shift& b, double sign) -> Shift {
    return {.factor = std::exp(sign * std::hypot(std::log(a.factor), std::log(b.factor))),
            .shift = sign * std::hypot(a.shift, b.shift)};
  };
  return {.down = join(down, other.down, -1), .up = join(up, other.up, 1)};
}

std::vector<double> MemberValues::corrected(const Ensemble& ensemble, const ParameterSpace& space) const {
  if (!ensemble.is_mixed()) return own;
  const bool by_ratio = goes_by_ratio(*this);
  const std::vector<PairDifferences> differences = pair_differences(*this, ensemble, space);
  std::vector<double> values = own;
  for (const Member& member : ensemble.members) {
    if (member.validates || !member.failure.empty()) continue;
    const double mean =
        differences[space.choices().combination_at(ensemble.points.row(member.number))].mean();
    values[member.number] = by_ratio ? coarse[member.number] * std::exp(mean) : coarse[member.number] + mean;
  }
  return values;
}

Allowance MemberValues::doubt_of_correction(const Ensemble& ensemble, const ParameterSpace& space) const {
  if (!ensemble.is_mixed()) return {};
  double reach = 0;
  for (const PairDifferences& pairs : pair_differences(*this, ensemble, space)) {
    const auto count = static_cast<double>(pairs.all.size());
    if (count < 2) continue;
    const double mean = pairs.mean();
    double squares = 0;
    for (const double difference : pairs.all) squares += square(difference - mean);
    reach = std::max(reach, boost::math::quantile(boost::math::students_t(count - 1), 0.975) *
                                std::sqrt(squares / (count - 1) * (1 + 1 / count)));
  }
  if (goes_by_ratio(*this)) return {{.factor = std::exp(-reach)}, {.factor = std::exp(reach)}};
  return {{.shift = -reach}, {.shift = reach}};
}

Allowance MemberValues::grid_band() const {
  const bool by_ratio = goes_by_ratio(*this);
  double up = 0;
  double down = 0;
  double count = 0;
  for (std::size_t n = 0; n < coarse.size(); ++n) {
    const double excess = (own[n] - coarse[n]) / (by_ratio ? own[n] : 1);
    if (std::isnan(excess)) continue;
    (excess > 0 ? up : down) += square(excess);
    ++count;
  }
  if (count == 0) return {};
  up = std::sqrt(up / count);
  down = std::sqrt(down / count);
  if (by_ratio) return {{.factor = 1 / (1 + reach_of(down, up))}, {.factor = 1 + reach_of(up, down)}};
  return {{.shift = -reach_of(down, up)}, {.shift = reach_of(up, down)}};
}

}  // namespace brink::study
