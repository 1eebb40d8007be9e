#include "study/analyse/sensitivity.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace brink::study {
namespace {

/// Indices with a larger error than this could not rank the inputs.
constexpr double largest_useful_error = 0.3;

/// Σ terms / Σ variations, and twice its standard error. That takes the points as independent, which
/// overstates it.
std::pair<double, double> ratio_of(const std::vector<double>& terms, const std::vector<double>& variations) {
  const double variation = std::reduce(variations.begin(), variations.end());
  if (variation == 0) return {};
  const double ratio = std::reduce(terms.begin(), terms.end()) / variation;
  double scatter = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) scatter += square(terms[i] - ratio * variations[i]);
  return {ratio, 2 * std::sqrt(scatter) / variation};
}

std::vector<Sensitivity> zeros_for(const ParameterSpace& space, const StudySettings& settings) {
  std::vector<Sensitivity> indices;
  for (const std::vector<Index>& group : space.groups()) {
    std::string& name = indices.emplace_back().inputs;
    for (const Index d : group) name += (name.empty() ? "" : "+") + settings.uncertain[d].name;
  }
  return indices;
}

double largest_error(const std::vector<Sensitivity>& indices) {
  double largest = 0;
  for (const Sensitivity& own : indices) largest = std::max({largest, own.first_error, own.total_error});
  return largest;
}

/// The emulator's own, with the errors of sampling alone.
std::vector<Sensitivity> indices_of(const ScalarEmulator& emulator, Index count, const ParameterSpace& space,
                                    const StudySettings& settings) {
  const auto [a, b] = space.paired_samples(count, settings.seed);
  const std::vector<double> at_a = emulator.values_at(a);
  const std::vector<double> at_b = emulator.values_at(b);
  const double mean = (std::reduce(at_a.begin(), at_a.end()) + std::reduce(at_b.begin(), at_b.end())) /
                      static_cast<double>(2 * count);
  std::vector<double> variations(count);
  for (Index i = 0; i < count; ++i) variations[i] = (square(at_a[i] - mean) + square(at_b[i] - mean)) / 2;

  std::vector<Sensitivity> indices = zeros_for(space, settings);
  for (std::size_t group = 0; group < indices.size(); ++group) {
    Table mixed = a;
    for (const Index d : space.groups()[group]) {
      for (Index i = 0; i < count; ++i) mixed.at(i, d) = b.at(i, d);
    }
    std::vector<double> alone = emulator.values_at(mixed);
    std::vector<double> in_total(count);
    for (Index i = 0; i < count; ++i) {
      in_total[i] = square(alone[i] - at_a[i]) / 2;
      alone[i] = (at_b[i] - mean) * (alone[i] - at_a[i]);
    }
    Sensitivity& own = indices[group];
    std::tie(own.first, own.first_error) = ratio_of(alone, variations);
    std::tie(own.total, own.total_error) = ratio_of(in_total, variations);
  }
  return indices;
}

/// Any input may own all or none of what the emulator misses. That part is also correlated by chance with
/// what it gets right, by about 1/√runs.
void allow_for_emulator(const TestedScalar& scalar, double& index, double& error) {
  index = std::clamp(index, 0.0, 1.0);
  const double by_chance = 4 * std::sqrt(scalar.most_unexplained * index * (1 - index) /
                                         static_cast<double>(scalar.design.values.size()));
  error = std::hypot(error, by_chance) + scalar.most_unexplained * std::max(index, 1 - index);
  index *= 1 - scalar.unexplained;
}

/// Whether a few runs have nearly all of the variance.
bool varies_rarely(const TestedScalar& scalar) {
  double squares = 0;
  for (std::size_t n = 0; n < scalar.weights.size(); ++n)
    squares += square(scalar.weights[n] * square(scalar.all.values[n] - scalar.mean) / scalar.variance);
  return 1 / squares < std::min(5.0, static_cast<double>(scalar.weights.size()) / 10);
}

/// Whether they have twice the kurtosis of normal noise.
bool has_few_large_errors(const ScalarEmulator::LeftOut& trial) {
  const double mean = trial.mean_square_error();
  double kurtosis = 0;
  for (std::size_t n = 0; n < trial.truth.size(); ++n)
    kurtosis += trial.weights[n] * square(square(trial.predicted[n] - trial.truth[n]) / mean);
  return kurtosis > 6;
}

/// Whether half of the runs give a clearly worse emulator.
bool is_still_learning(const TestedScalar& scalar, const ParameterSpace& space, const Execution& execution) {
  std::vector<Index> half;
  for (const std::vector<Index>& rows : space.choices().split(scalar.design.points)) {
    if (std::ssize(rows) < 2 * space.fewest_runs_each()) return true;
    half.insert(half.end(), rows.begin(), rows.begin() + std::ssize(rows) / 2);
  }
  const ScalarEmulator poorer = ScalarEmulator::best_for(space, scalar.design.select(half), execution);
  return scalar.mean_square_error_of(poorer) > 1.3 * scalar.mean_square_error_of(scalar.emulator);
}

void say_why_the_emulator_fails(const TestedScalar& scalar, const ParameterSpace& space,
                                const Execution& execution, Attribution& found) {
  const Index runs = std::ssize(scalar.design.values);
  if (varies_rarely(scalar)) {
    found.note = "varies too rarely to say which input causes that; more runs would help";
    return;
  }
  // With fewer than four runs along each axis, even a smooth response can look like noise.
  const bool is_sparse = static_cast<double>(runs) < static_cast<double>(space.choices().combinations()) *
                                                         std::pow(4, space.smooth_columns().size());
  const double missed_in_design = scalar.emulator.left_out().mean_square_error() / scalar.variance;
  found.is_unrelated = !is_sparse && scalar.unexplained > 0.9 && missed_in_design > 0.5;
  if (found.is_unrelated) {
    found.note =
        "shows no relation to the inputs, so more runs would not help. Check that each run's results go with "
        "its own inputs, and that no input is missing";
    return;
  }
  found.note = fmt::format("has an emulator that may miss {:.0f}% of its variance. ",
                           100 * std::min(1.0, scalar.most_unexplained));
  if (scalar.unexplained > 100 * missed_in_design) {
    found.note += "Only the validation runs show that, so check that they were made as the others were";
  } else if (!is_sparse && has_few_large_errors(scalar.emulator.left_out())) {
    found.note += fmt::format(
        "It misses a few runs by far, as at a jump: give an input that switches as a choice, or try {} runs",
        4 * runs);
  } else if (is_sparse || is_still_learning(scalar, space, execution)) {
    found.note += fmt::format("More runs would help; try {}", 4 * runs);
  } else {
    found.note +=
        "That part seems to be noise, since half of the runs do about as well, so more would hardly help";
  }
}

/// Nothing if too few runs have a value there.
std::vector<Sensitivity> coarse_indices(std::span<const double> coarse, const Ensemble& ensemble, Index count,
                                        const ParameterSpace& space, const StudySettings& settings,
                                        const Execution& execution) {
  ScalarRuns runs;
  for (Index n = 0; n < std::ssize(coarse); ++n) {
    if (!std::isnan(coarse[n])) runs.add(ensemble.points.row(n), coarse[n]);
  }
  if (space.scarcest(runs.points).runs < space.fewest_runs_each()) return {};
  return indices_of(ScalarEmulator::best_for(space, runs, execution), count, space, settings);
}

}  // namespace

Attribution attribute(const TestedScalar& scalar, std::span<const double> coarse, const Ensemble& ensemble,
                      const ParameterSpace& space, const StudySettings& settings,
                      const Execution& execution) {
  Attribution withheld{.indices = zeros_for(space, settings), .note = "does not vary"};
  if (scalar.variance == 0) return withheld;
  std::vector<Sensitivity> own;
  Index count = 1024;
  if (scalar.most_unexplained < 2 * largest_useful_error) {
    own = indices_of(scalar.emulator, count, space, settings);
    // More points are worth their cost while the sampling's error is the larger one.
    const double cost = static_cast<double>(square(std::min<Index>(std::ssize(scalar.design.values), 2000))) *
                        static_cast<double>(own.size() + 2);
    while (largest_error(own) > std::max(0.05, scalar.most_unexplained) && count < 65536 &&
           4 * static_cast<double>(count) * cost < 1e10)
      own = indices_of(scalar.emulator, count *= 4, space, settings);
  }
  std::vector<Sensitivity> indices = own;
  for (Sensitivity& one : indices) {
    allow_for_emulator(scalar, one.first, one.first_error);
    allow_for_emulator(scalar, one.total, one.total_error);
  }
  if (indices.empty() || largest_error(indices) > largest_useful_error) {
    say_why_the_emulator_fails(scalar, space, execution, withheld);
    return withheld;
  }

  const std::vector<Sensitivity> coarser =
      coarse_indices(coarse, ensemble, count, space, settings, execution);
  for (std::size_t n = 0; n < coarser.size(); ++n) {
    indices[n].first_error += std::abs(coarser[n].first - own[n].first);
    indices[n].total_error += std::abs(coarser[n].total - own[n].total);
  }
  if (largest_error(indices) <= largest_useful_error) return {.indices = std::move(indices)};
  withheld.note = "has other causes on a coarser grid; finer cells would help, and more runs would not";
  return withheld;
}

std::vector<double> passing_areas(const Ensemble& ensemble, const RegionSettings& limit) {
  const std::vector<std::vector<double>>& fields = ensemble.fields;
  std::vector<double> areas(fields.size(), NAN);
  const auto first =
      std::ranges::find_if(fields, [](const std::vector<double>& field) { return !field.empty(); });
  if (first == fields.end()) return areas;
#pragma omp parallel for
  for (std::size_t n = 0; n < fields.size(); ++n) {
    if (fields[n].empty()) continue;
    Index passing = 0;
    for (std::size_t cell = 0; cell < fields[n].size(); ++cell) {
      const double usual = (*first)[cell];
      const bool is_rounding = std::abs(fields[n][cell] - usual) <= 2e-11 * std::abs(usual);
      passing += limit.is_passed_by(is_rounding ? usual : fields[n][cell]) ? 1 : 0;
    }
    areas[n] = static_cast<double>(passing);
  }
  return areas;
}

}  // namespace brink::study
