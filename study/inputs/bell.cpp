#include "study/inputs/bell.hpp"

#include <boost/math/distributions/normal.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace brink::study {
namespace {

/// The design leaves out this much probability at each end of a bell curve, and is this much wider than it.
constexpr double design_tail = 5e-4;
constexpr double design_widening = 1.5;

/// The p-quantile of a standard normal within [lower, upper].
double truncated_normal_quantile(double p, double lower, double upper) {
  const bool mirrored = lower > 0;  // the lower tail keeps its digits
  const boost::math::normal standard;
  const double from = cdf(standard, mirrored ? -lower : lower);
  const double to = cdf(standard, mirrored ? -upper : upper);
  const double z = normal_quantile(std::lerp(from, to, p));
  return std::clamp(mirrored ? -z : z, lower, upper);
}

}  // namespace

double normal_quantile(double p) {
  return quantile(boost::math::normal(), std::clamp(p, 1e-300, 1 - 1e-16));
}

Bell::Bell(Distribution distribution)
    : distribution_(std::move(distribution)),
      first_(score_quantile(design_tail)),
      last_(score_quantile(1 - design_tail)) {}

double Bell::score(const Distribution& distribution, double value) {
  if (distribution.kind == Distribution::Kind::normal)
    return (value - distribution.centre) / distribution.spread;
  return value > 0 ? std::log(value / distribution.centre) / distribution.spread : -HUGE_VAL;
}

double Bell::design_coordinate(double p) const {
  return coordinate(design_widening *
                    truncated_normal_quantile(p, first_ / design_widening, last_ / design_widening));
}

double Bell::value(double coordinate) const {
  const Distribution& d = distribution_;
  const double offset = d.spread * std::lerp(first_, last_, coordinate);
  return std::clamp(d.kind == Distribution::Kind::normal ? d.centre + offset : d.centre * std::exp(offset),
                    d.lower, d.upper);
}

double Bell::score_quantile(double p) const {
  return truncated_normal_quantile(p, score(distribution_, distribution_.lower),
                                   score(distribution_, distribution_.upper));
}

}  // namespace brink::study
