#include "study/parameter_space.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/random/sobol.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/require.hpp"

namespace brink {
namespace {

using Kind = Distribution::Kind;

/// The design leaves out this much probability at each end of a bell curve, and is this much wider than it.
constexpr double design_tail = 5e-4;
constexpr double design_widening = 1.5;

/// The p-quantile of a standard normal within [lower, upper].
double truncated_normal_quantile(double p, double lower, double upper) {
  const bool mirrored = lower > 0;  // the lower tail keeps its digits
  const boost::math::normal standard;
  const double from = cdf(standard, mirrored ? -lower : lower);
  const double to = cdf(standard, mirrored ? -upper : upper);
  const double z = quantile(standard, std::clamp(std::lerp(from, to, p), 1e-300, 1 - 1e-16));
  return std::clamp(mirrored ? -z : z, lower, upper);
}

/// A normal or lognormal distribution, in terms of its standard score z.
class Bell {
 public:
  explicit Bell(const Distribution& distribution)
      : distribution_(distribution),
        first_(score_quantile(design_tail)),
        last_(score_quantile(1 - design_tail)) {}

  static double score(const Distribution& d, double value) {
    if (d.kind == Kind::normal) return (value - d.centre) / d.spread;
    return value > 0 ? std::log(value / d.centre) / d.spread : -HUGE_VAL;
  }

  [[nodiscard]] double sample_coordinate(double p) const { return coordinate(score_quantile(p)); }
  [[nodiscard]] double design_coordinate(double p) const {
    return coordinate(design_widening *
                      truncated_normal_quantile(p, first_ / design_widening, last_ / design_widening));
  }
  [[nodiscard]] double coordinate_of(double value) const { return coordinate(score(distribution_, value)); }
  [[nodiscard]] double value(double coordinate) const {
    const Distribution& d = distribution_;
    const double offset = d.spread * std::lerp(first_, last_, coordinate);
    return std::clamp(d.kind == Kind::normal ? d.centre + offset : d.centre * std::exp(offset), d.lower,
                      d.upper);
  }

 private:
  [[nodiscard]] double score_quantile(double p) const {
    return truncated_normal_quantile(p, score(distribution_, distribution_.lower),
                                     score(distribution_, distribution_.upper));
  }
  [[nodiscard]] double coordinate(double z) const { return (z - first_) / (last_ - first_); }

  Distribution distribution_;
  double first_;
  double last_;
};

/// A Sobol sequence, point after point. Flipping each coordinate's bits at random keeps its balance.
std::vector<double> sobol_points(Index count, Index dimensions, const Random& flips) {
  boost::random::sobol_engine<std::uint32_t, 32> sequence(dimensions);
  std::vector<double> points;
  for (Index k = 0; k < count * dimensions; ++k) {
    const std::uint32_t bits = k < dimensions ? 0 : sequence();  // Boost's sequence omits the origin
    points.push_back(((bits ^ flips.words(k % dimensions, 0)[0]) + 0.5) * 0x1p-32);
  }
  return points;
}

}  // namespace

void validate(const Distribution& distribution) {
  require(distribution.lower < distribution.upper, "lower must be less than upper");
  if (distribution.kind == Kind::uniform) {
    require(std::isfinite(distribution.upper - distribution.lower),
            "a uniform distribution needs finite bounds");
    return;
  }
  require(is_positive(distribution.spread), "the standard deviation must be positive");
  require(distribution.kind == Kind::normal ? std::isfinite(distribution.centre)
                                            : is_positive(distribution.centre),
          "a mean must be finite, and a median positive");
  require(
      Bell::score(distribution, distribution.lower) < 8 && Bell::score(distribution, distribution.upper) > -8,
      "the bounds leave the distribution almost no probability");
}

namespace study {

ParameterSpace::ParameterSpace(std::vector<UncertainParameter> uncertain)
    : uncertain_(std::move(uncertain)) {}

template <class Probability>
Table ParameterSpace::at_quantiles(Index count, bool is_design, const Probability& probability) const {
  std::vector<std::string> names(uncertain_.size());
  std::ranges::transform(uncertain_, names.begin(), &UncertainParameter::name);
  Table table = Table::zeros(names, count);
  for (Index d = 0; d < table.columns(); ++d) {
    for (Index i = 0; i < count; ++i) table.at(i, d) = probability(i, d);
    if (uncertain_[d].distribution.kind == Kind::uniform) continue;
    const Bell bell(uncertain_[d].distribution);
    for (Index i = 0; i < count; ++i)
      table.at(i, d) =
          is_design ? bell.design_coordinate(table.at(i, d)) : bell.sample_coordinate(table.at(i, d));
  }
  return table;
}

Table ParameterSpace::design(Index count, std::uint64_t seed) const {
  const Index dimensions = std::ssize(uncertain_);
  const std::vector<double> even =
      sobol_points(count, dimensions, {.seed = seed, .use = RandomUse::study_design});
  return at_quantiles(count, true, [&](Index i, Index d) { return even[i * dimensions + d]; });
}

Table ParameterSpace::sample(Index count, const Random& random, Index first) const {
  return at_quantiles(count, false, [&](Index i, Index d) { return random.uniform(d, first + i); });
}

std::pair<Table, Table> ParameterSpace::paired_samples(Index count, std::uint64_t seed) const {
  const Index dimensions = std::ssize(uncertain_);
  const std::vector<double> even =
      sobol_points(count, 2 * dimensions, {.seed = seed, .use = RandomUse::study_sensitivity});
  const auto half = [&](Index which) {
    return at_quantiles(count, false,
                        [&](Index i, Index d) { return even[(2 * i + which) * dimensions + d]; });
  };
  return {half(0), half(1)};
}

std::vector<double> ParameterSpace::point_of(std::span<const double> parameters) const {
  std::vector<double> point(parameters.size());
  for (std::size_t d = 0; d < point.size(); ++d) {
    const Distribution& distribution = uncertain_[d].distribution;
    point[d] = distribution.kind == Kind::uniform
                   ? (parameters[d] - distribution.lower) / (distribution.upper - distribution.lower)
                   : Bell(distribution).coordinate_of(parameters[d]);
  }
  return point;
}

std::vector<double> ParameterSpace::parameters_at(std::span<const double> point) const {
  std::vector<double> values(point.size());
  for (std::size_t d = 0; d < point.size(); ++d) {
    const Distribution& distribution = uncertain_[d].distribution;
    values[d] = distribution.kind == Kind::uniform
                    ? std::lerp(distribution.lower, distribution.upper, point[d])
                    : Bell(distribution).value(point[d]);
  }
  return values;
}

}  // namespace study
}  // namespace brink
