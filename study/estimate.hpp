#pragma once

#include <algorithm>
#include <cmath>

namespace brink::study {

/// A number, and the range in which the true one lies with 95% confidence.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] double width() const { return high - low; }
};

/// A chance from its share of some random trials: Wilson's interval, corrected for continuity.
inline Estimate chance_from(double share, double trials) {
  const auto end = [&](double sign) {
    constexpr double z = 1.96;
    const double p = std::clamp(share + sign / (2 * trials), 0.0, 1.0);
    const double reach = z * std::sqrt(trials * p * (1 - p) + z * z / 4);
    return std::clamp((trials * p + z * z / 2 + sign * reach) / (trials + z * z), 0.0, 1.0);
  };
  share = std::clamp(share, 0.0, 1.0);
  return {.value = share, .low = std::min(share, end(-1)), .high = std::max(share, end(1))};
}

/// What the emulator and the members say together. If they contradict each other, the members' value stands,
/// and the range takes in both.
inline Estimate reconciled(const Estimate& emulated, const Estimate& counted, bool trusts_emulator) {
  const double low = std::max(emulated.low, counted.low);
  const double high = std::min(emulated.high, counted.high);
  if (low > high)
    return {counted.value, std::min(emulated.low, counted.low), std::max(emulated.high, counted.high)};
  const double value = trusts_emulator ? emulated.value : counted.value;
  return {value, std::min(low, value), std::max(high, value)};
}

/// The same for a chance, which takes the value that has the narrower range.
inline Estimate reconciled(const Estimate& emulated, const Estimate& counted) {
  return reconciled(emulated, counted, emulated.width() <= counted.width());
}

/// A chance, averaged over an error at whose 95% ends it would be these two. The weights give that error its
/// variance.
inline double chance_with_error(double without, double at_one_end, double at_the_other) {
  return without + ((at_one_end - without) + (at_the_other - without)) / 8;
}

/// Runs that failed might all have passed the limit, or none of them.
inline Estimate with_failures(const Estimate& chance, double failed_share) {
  return {chance.value, chance.low * (1 - failed_share), std::lerp(chance.high, 1, failed_share)};
}

}  // namespace brink::study
