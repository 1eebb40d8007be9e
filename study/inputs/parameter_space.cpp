#include "study/inputs/parameter_space.hpp"

#include <boost/random/sobol.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>

#include "platform/require.hpp"

namespace brink {
namespace {

using Kind = Distribution::Kind;

/// A Sobol sequence, point after point. Flipping each coordinate's bits at random keeps its balance, and each
/// variant has its own flips.
std::vector<double> sobol_points(Index count, Index dimensions, const Random& flips, Index variant = 0) {
  if (dimensions == 0) return {};
  boost::random::sobol_engine<std::uint32_t, 32> sequence(dimensions);
  std::vector<double> points;
  for (Index k = 0; k < count * dimensions; ++k) {
    const std::uint32_t bits = k < dimensions ? 0 : sequence();  // Boost's sequence omits the origin
    points.push_back(((bits ^ flips.words(k % dimensions, variant)[0]) + 0.5) * 0x1p-32);
  }
  return points;
}

/// At least `count` uniform numbers. Each doubling of them fills the empty halves of the strata so far, in a
/// random order.
std::vector<double> stratified_uniforms(Index count, const Random& random, Index dimension) {
  std::vector<double> values{random.uniform(0, 2 * dimension)};
  for (Index size = 1; size < count; size *= 2) {
    std::vector<std::pair<double, Index>> halves;
    halves.reserve(size);
    for (Index n = 0; n < size; ++n) {
      halves.emplace_back(random.uniform(size + n, 2 * dimension + 1),
                          static_cast<Index>(values[n] * static_cast<double>(2 * size)) ^ 1);
    }
    std::ranges::sort(halves);
    for (const auto& [order, half] : halves) {
      const double within = std::clamp(random.uniform(std::ssize(values), 2 * dimension), 1e-9, 1 - 1e-9);
      values.push_back((static_cast<double>(half) + within) / static_cast<double>(2 * size));
    }
  }
  return values;
}

void validate_values(const Distribution& distribution) {
  const std::vector<double>& values = distribution.values;
  require(std::ranges::all_of(values, [](double value) { return std::abs(value) <= 1e150; }),
          "the values must be numbers of size 1e150 at most");
  require(std::ranges::adjacent_find(values, std::not_equal_to()) != values.end(),
          "it needs at least two different values");
  if (distribution.kind == Kind::samples) return;
  require(std::set(values.begin(), values.end()).size() == values.size(),
          "a value is listed twice; list it once, with the sum of its weights");
  const std::vector<double>& weights = distribution.weights;
  require(weights.empty() || weights.size() == values.size(), "there are {} values, and {} weights",
          values.size(), weights.size());
  require(
      std::ranges::all_of(weights, is_positive) && std::isfinite(std::reduce(weights.begin(), weights.end())),
      "the weights must be positive");
}

/// The columns that have each label, in order of their first.
std::vector<std::vector<Index>> columns_by(const std::vector<Index>& labels) {
  std::vector<std::vector<Index>> all(labels.size());
  for (Index d = 0; d < std::ssize(labels); ++d) all[labels[d]].push_back(d);
  std::erase_if(all, [](const std::vector<Index>& columns) { return columns.empty(); });
  std::ranges::sort(all);
  return all;
}

}  // namespace

void validate(const Distribution& distribution) {
  if (distribution.kind == Kind::choice || distribution.kind == Kind::samples) {
    validate_values(distribution);
    return;
  }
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
  require(study::Bell::score(distribution, distribution.lower) < 8 &&
              study::Bell::score(distribution, distribution.upper) > -8,
          "the bounds leave the distribution almost no probability");
}

namespace study {

ParameterSpace::ParameterSpace(const StudySettings& settings)
    : uncertain_(settings.uncertain), choices_(uncertain_), copula_(settings), axes_(uncertain_.size()) {
  std::vector<Index> labels(uncertain_.size());
  for (Index d = 0; d < std::ssize(uncertain_); ++d) {
    const Distribution& own = uncertain_[d].distribution;
    labels[d] = d;
    if (own.kind != Kind::choice) smooth_columns_.push_back(d);
    if (own.kind == Kind::normal || own.kind == Kind::lognormal) axes_[d].bell.emplace(own);
    if (own.kind != Kind::samples) continue;
    axes_[d].samples.emplace(own.values);
    if (own.table.empty()) continue;
    const auto first = std::ranges::find_if(uncertain_, [&](const UncertainParameter& other) {
      return other.distribution.kind == Kind::samples && other.distribution.table == own.table;
    });
    require(first->distribution.values.size() == own.values.size(),
            "{} and {} share a table, so they need equally many samples", first->name, uncertain_[d].name);
    labels[d] = first - uncertain_.begin();
  }
  for (const std::vector<Index>& columns : columns_by(labels)) {
    if (axes_[columns.front()].samples) tables_.emplace_back(uncertain_, columns);
  }
  for (const auto& [first, second] : copula_.pairs())
    std::ranges::replace(labels, Index{labels[second]}, Index{labels[first]});
  groups_ = columns_by(labels);
}

ParameterSpace::Scarcest ParameterSpace::scarcest(const Table& points) const {
  const std::vector<std::vector<Index>> rows = choices_.split(points);
  const auto fewest = std::ranges::min_element(rows, {}, &std::vector<Index>::size);
  return {.runs = std::ssize(*fewest), .which = choices_.describe(fewest - rows.begin())};
}

template <class Probability>
Table ParameterSpace::at_quantiles(Index count, bool is_design, const Probability& probability) const {
  std::vector<std::string> names(uncertain_.size());
  std::ranges::transform(uncertain_, names.begin(), &UncertainParameter::name);
  Table points = Table::zeros(names, count);
  for (Index i = 0; i < count; ++i) {
    for (Index d = 0; d < points.columns(); ++d) points.at(i, d) = probability(i, d);
    copula_.apply(points, i);
    choices_.draw(points, i);
    for (const SampleTable& table : tables_) table.draw(points, i, is_design);
    for (Index d = 0; d < points.columns(); ++d) {
      if (const std::optional<Bell>& bell = axes_[d].bell) {
        double& own = points.at(i, d);
        own = is_design ? bell->design_coordinate(own) : bell->sample_coordinate(own);
      }
    }
  }
  return points;
}

Table ParameterSpace::design(Index count, std::uint64_t seed) const {
  const std::vector<Index> combinations = choices_.for_design(count, usual_runs_each());
  std::vector<std::vector<Index>> runs(choices_.combinations());
  for (Index i = 0; i < count; ++i) runs[combinations[i]].push_back(i);
  Table even = Table::zeros(std::vector<std::string>(uncertain_.size()), count);
  for (Index combination = 0; combination < std::ssize(runs); ++combination) {
    const std::vector<double> own = sobol_points(std::ssize(runs[combination]), std::ssize(smooth_columns_),
                                                 {.seed = seed, .use = RandomUse::study_design}, combination);
    auto next = own.begin();
    for (const Index i : runs[combination]) {
      for (const Index d : smooth_columns_) even.at(i, d) = *next++;
    }
  }
  Table points = at_quantiles(count, true, [&](Index i, Index d) { return even.at(i, d); });
  for (Index i = 0; i < count; ++i) choices_.set(combinations[i], points, i);
  return points;
}

Table ParameterSpace::sample(Index count, const Random& random, Index first) const {
  return at_quantiles(count, false, [&](Index i, Index d) { return random.uniform(d, first + i); });
}

Table ParameterSpace::stratified_sample(Index count, std::uint64_t seed) const {
  std::vector<std::vector<double>> columns(uncertain_.size());
  for (Index d = 0; d < std::ssize(columns); ++d)
    columns[d] = stratified_uniforms(count, {.seed = seed, .use = RandomUse::study_validation}, d);
  return at_quantiles(count, false, [&](Index i, Index d) { return columns[d][i]; });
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
    const Distribution& own = uncertain_[d].distribution;
    const auto& [bell, samples] = axes_[d];
    if (bell) {
      point[d] = bell->coordinate_of(parameters[d]);
    } else if (samples) {
      point[d] = samples->coordinate_of(parameters[d]);
    } else if (own.kind == Kind::uniform) {
      point[d] = (parameters[d] - own.lower) / (own.upper - own.lower);
    } else {
      // A table may hold the value to six digits.
      const auto distance = [&](double value) { return std::abs(value - parameters[d]); };
      const auto nearest = std::ranges::min_element(own.values, {}, distance);
      point[d] = distance(*nearest) <= 5e-6 * std::abs(*nearest)
                     ? static_cast<double>(nearest - own.values.begin())
                     : NAN;
    }
  }
  return point;
}

std::vector<double> ParameterSpace::parameters_at(std::span<const double> point) const {
  std::vector<double> values(point.size());
  for (std::size_t d = 0; d < point.size(); ++d) {
    const Distribution& own = uncertain_[d].distribution;
    const auto& [bell, samples] = axes_[d];
    if (bell) {
      values[d] = bell->value(point[d]);
    } else if (samples) {
      values[d] = samples->value(point[d]);
    } else {
      values[d] = own.kind == Kind::uniform ? std::lerp(own.lower, own.upper, point[d])
                                            : own.values[std::llround(point[d])];
    }
  }
  return values;
}

bool ParameterSpace::is_within_bounds(Index column, double coordinate) const {
  constexpr double rounding = 0.01;
  const Distribution& own = uncertain_[column].distribution;
  const std::optional<Bell>& bell = axes_[column].bell;
  return own.kind == Kind::choice || (coordinate >= (bell ? bell->coordinate_of(own.lower) : 0) - rounding &&
                                      coordinate <= (bell ? bell->coordinate_of(own.upper) : 1) + rounding);
}

}  // namespace study
}  // namespace brink
