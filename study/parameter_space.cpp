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

Table ParameterSpace::points(Index count) const {
  std::vector<std::string> names(uncertain_.size());
  std::ranges::transform(uncertain_, names.begin(), &UncertainParameter::name);
  return Table::zeros(names, count);
}

Table ParameterSpace::design(Index count, std::uint64_t seed) const {
  // A Sobol sequence; flipping each coordinate's bits at random keeps its balance.
  boost::random::sobol_engine<std::uint32_t, 32> sequence(uncertain_.size());
  const Random flips{.seed = seed, .use = RandomUse::study_design};
  Table table = points(count);
  for (Index i = 0; i < count; ++i) {
    for (Index d = 0; d < table.columns(); ++d) {
      const std::uint32_t bits = i == 0 ? 0 : sequence();  // Boost's sequence omits the origin
      const double p = ((bits ^ flips.words(d, 0)[0]) + 0.5) * 0x1p-32;
      const Distribution& distribution = uncertain_[d].distribution;
      table.at(i, d) = distribution.kind == Kind::uniform ? p : Bell(distribution).design_coordinate(p);
    }
  }
  return table;
}

Table ParameterSpace::sample(Index count, const Random& random, Index first) const {
  Table table = points(count);
  for (Index i = 0; i < count; ++i) {
    for (Index d = 0; d < table.columns(); ++d) {
      const double p = random.uniform(d, first + i);
      const Distribution& distribution = uncertain_[d].distribution;
      table.at(i, d) = distribution.kind == Kind::uniform ? p : Bell(distribution).sample_coordinate(p);
    }
  }
  return table;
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
