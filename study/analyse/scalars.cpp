#include "study/analyse/scalars.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "study/inputs/member_weights.hpp"

namespace brink::study {
namespace {

/// Weighted values, as a distribution.
class Weighted {
 public:
  Weighted(std::span<const double> values, std::span<const double> weights)
      : trials_(effective_count(weights)) {
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (weights[n] > 0) ascending_.emplace_back(values[n], weights[n]);
    }
    std::ranges::sort(ascending_);
  }

  [[nodiscard]] double least() const { return ascending_.front().first; }
  [[nodiscard]] double most() const { return ascending_.back().first; }

  [[nodiscard]] std::pair<double, double> mean_and_sd() const {
    double excess = 0;
    for (const auto& [value, weight] : ascending_) excess += weight * (value - least());
    double variance = 0;
    for (const auto& [value, weight] : ascending_) variance += weight * square(value - least() - excess);
    return {least() + excess, std::sqrt(variance)};
  }

  [[nodiscard]] Estimate chance(const RegionSettings& limit) const {
    double passing = 0;
    double others = 0;
    for (const auto& [value, weight] : ascending_) (limit.is_passed_by(value) ? passing : others) += weight;
    return chance_from(passing / (passing + others), trials_);
  }

  /// An end of the range is infinite if the values are too few to bound it.
  [[nodiscard]] Estimate quantile(double p) const {
    Estimate found{.value = NAN, .low = -HUGE_VAL, .high = HUGE_VAL};
    double below = 0;
    for (const auto& [value, weight] : ascending_) {
      if (chance_from(below, trials_).high < p) found.low = value;
      below += weight;
      if (below >= p && std::isnan(found.value)) found.value = value;
      if (chance_from(below, trials_).low >= p) {
        found.high = value;
        break;
      }
    }
    return found;
  }

 private:
  std::vector<std::pair<double, double>> ascending_;
  double trials_;
};

/// New runs by the emulator: with its error at random, and with every error at one end of its range.
struct Emulated {
  Weighted draws;
  Weighted lowest;
  Weighted highest;
};

Emulated emulate_runs(const TestedScalar& scalar, const ParameterSpace& space, std::uint64_t seed) {
  const Index count = std::max<Index>(8192, 64 * space.choices().combinations());
  Table points = space.paired_samples(count, seed).first;
  const std::vector<double> weights = space.choices().stratify(points, 0, count);
  const ScalarEmulator::Predicted predicted = scalar.emulator.predict(points);
  const auto with_errors = [&](std::vector<double> scores, double least_sd) {
    for (Index i = 0; i < count; ++i) {
      scores[i] =
          scalar.emulator.from_own_scale(predicted.mean[i] + scores[i] * std::max(predicted.sd[i], least_sd));
    }
    return Weighted(scores, weights);
  };
  // Errors gather at a kink or a plateau, which is just where a limit may lie.
  const double widest = std::max(scalar.typical_error, scalar.worst_error / 2);
  return {.draws = with_errors(
              Random{.seed = seed, .use = RandomUse::study_emulator_error}.normal_column(count, 0),
              scalar.typical_error),
          .lowest = with_errors(std::vector<double>(count, -2), widest),
          .highest = with_errors(std::vector<double>(count, 2), widest)};
}

Allowance allowance_for(const ScalarQuestion& question, const Ensemble& ensemble, const ParameterSpace& space,
                        bool has_grid_error) {
  Allowance of_grid;
  if (has_grid_error) {
    of_grid = question.range ? Allowance{{.factor = question.range->low}, {.factor = question.range->high}}
                             : question.values.grid_band();
  }
  return of_grid.joined(question.values.doubt_of_correction(ensemble, space));
}

Estimate chance_on_grid(const Emulated& emulated, const Weighted& members, const RegionSettings& limit) {
  const Estimate one = emulated.lowest.chance(limit);
  const Estimate other = emulated.highest.chance(limit);
  return reconciled({.value = emulated.draws.chance(limit).value,
                     .low = std::min(one.low, other.low),
                     .high = std::max(one.high, other.high)},
                    members.chance(limit));
}

Estimate quantile_on_grid(const Emulated& emulated, const Weighted& members, double p, bool is_emulated) {
  Estimate own{.value = emulated.draws.quantile(p).value,
               .low = emulated.lowest.quantile(p).low,
               .high = emulated.highest.quantile(p).high};
  Estimate counted = members.quantile(p);
  if (is_emulated) {
    // An emulator ripples about a floor or a ceiling, so it may pass every run only where it is sure to.
    if (own.high >= members.least() && own.low <= members.most())
      own.value = std::clamp(own.value, members.least(), members.most());
    return reconciled(own, counted, true);
  }
  // Even a poor emulator says how far things may go beyond the members.
  if (std::isinf(counted.low))
    counted.low = std::max(std::min(own.low, members.least()), members.least() >= 0 ? 0 : -HUGE_VAL);
  if (std::isinf(counted.high)) counted.high = std::max(own.high, members.most());
  return counted;
}

}  // namespace

ScalarDistribution distribution_of(const ScalarQuestion& question, const Ensemble& ensemble,
                                   const StudySettings& settings, const Execution& execution) {
  const ParameterSpace space(settings);
  const TestedScalar scalar(space, ensemble, question.values.corrected(ensemble, space), execution);
  const Emulated emulated = emulate_runs(scalar, space, settings.regions.seed);
  const Weighted members(scalar.all.values, scalar.weights);
  // Across a jump, the nearest runs are missed by half of it, which is a standard deviation or more. A scalar
  // that never varied may yet do so in runs that are rarer than the members show.
  const bool has_every_run = space.smooth_columns().empty();
  ScalarDistribution found{
      .explained = scalar.explained,
      .is_emulated =
          (scalar.variance > 0 || has_every_run) && scalar.unexplained < 0.05 && scalar.worst_share < 0.5,
      .attribution =
          attribute(scalar, settings.grid_error ? question.values.coarse : std::span<const double>(),
                    ensemble, space, settings, execution)};
  std::tie(found.mean, found.sd) = (found.is_emulated ? emulated.draws : members).mean_and_sd();

  const auto [lower, upper] = allowance_for(question, ensemble, space, settings.grid_error);
  const double failed = ensemble.failed_share(space);
  const auto quantile_at = [&](double p) {
    return p > 0 && p < 1 ? quantile_on_grid(emulated, members, p, found.is_emulated)
                          : Estimate{.low = -HUGE_VAL, .high = HUGE_VAL};
  };
  for (std::size_t n = 0; n < found.quantiles.size(); ++n) {
    // The runs that failed might lie below all others, or above.
    const double p = scalar_probabilities[n];
    const Estimate own = quantile_at(p);
    const double low = (failed > 0 ? quantile_at((p - failed) / (1 - failed)) : own).low;
    const double high = (failed > 0 ? quantile_at(p / (1 - failed)) : own).high;
    found.quantiles[n] = {.value = own.value,
                          .low = std::min(lower.of(low), upper.of(low)),
                          .high = std::max(lower.of(high), upper.of(high))};
  }
  if (!question.limit) return found;
  const auto chance_of = [&](const RegionSettings& limit) {
    return found.is_emulated ? chance_on_grid(emulated, members, limit) : members.chance(limit);
  };
  found.chance = chance_of(*question.limit);
  std::vector<double> at_ends;
  for (const Shift& end : {lower, upper}) {
    RegionSettings moved = *question.limit;
    moved.threshold = end.reaching(moved.threshold);
    const Estimate there = chance_of(moved);
    at_ends.push_back(there.value);
    found.chance.low = std::min(found.chance.low, there.low);
    found.chance.high = std::max(found.chance.high, there.high);
  }
  found.chance.value = chance_with_error(found.chance.value, at_ends[0], at_ends[1]);
  found.chance = with_failures(found.chance, failed);
  return found;
}

}  // namespace brink::study
