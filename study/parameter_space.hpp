#pragma once

#include <span>
#include <utility>
#include <vector>

#include "brink/study.hpp"
#include "platform/math/random.hpp"

namespace brink::study {

/// Points are in the emulator's coordinates: one for each parameter, from 0 to 1 across the design. A
/// coordinate is linear in the parameter, or in its logarithm for a lognormal one.
class ParameterSpace {
 public:
  explicit ParameterSpace(std::vector<UncertainParameter> uncertain);

  /// A space-filling design that reaches into the tails. A longer one begins with a shorter one's points.
  [[nodiscard]] Table design(Index count, std::uint64_t seed) const;
  /// Independent points from the parameters' distributions.
  [[nodiscard]] Table sample(Index count, const Random& random, Index first = 0) const;
  /// Two independent sets of points from those distributions, spread more evenly than at random.
  [[nodiscard]] std::pair<Table, Table> paired_samples(Index count, std::uint64_t seed) const;

  [[nodiscard]] std::vector<double> parameters_at(std::span<const double> point) const;
  [[nodiscard]] std::vector<double> point_of(std::span<const double> parameters) const;

 private:
  /// Points whose coordinates lie at these quantiles.
  template <class Probability>
  [[nodiscard]] Table at_quantiles(Index count, bool is_design, const Probability& probability) const;

  std::vector<UncertainParameter> uncertain_;
};

}  // namespace brink::study
