#include "study/analyse/sensitivity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "study/analyse/sobol_indices.hpp"

namespace brink::study {
namespace {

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

/// Over the whole design, its unlikely runs too.
bool is_no_better_than_a_mean(const ScalarEmulator::LeftOut& trial) {
  const double mean =
      std::reduce(trial.truth.begin(), trial.truth.end()) / static_cast<double>(trial.truth.size());
  double lead = 0;
  for (std::size_t n = 0; n < trial.truth.size(); ++n)
    lead += 0.7 * square(trial.truth[n] - mean) - square(trial.truth[n] - trial.predicted[n]);
  return lead < 0;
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

void say_why_the_emulator_fails(const TestedScalar& scalar, const ParameterSpace& space, bool is_mixed,
                                const Execution& execution, Attribution& found) {
  const Index runs = std::ssize(scalar.design.values);
  if (varies_rarely(scalar) || scalar.most_unexplained < 0.01) {
    found.note = "varies too rarely to say which input causes that; more runs would help";
    return;
  }
  // With fewer than four runs along each axis, even a smooth response can look like noise.
  const bool is_sparse = static_cast<double>(runs) < static_cast<double>(space.choices().combinations()) *
                                                         std::pow(4, space.smooth_columns().size());
  const double missed_in_design = scalar.emulator.left_out().mean_square_error() / scalar.variance;
  found.is_unrelated =
      !is_sparse && scalar.unexplained > 0.9 && is_no_better_than_a_mean(scalar.emulator.left_out());
  if (found.is_unrelated) {
    found.note =
        "shows no relation to the inputs, so more runs would not help. Check that each run's results go with "
        "its own inputs, and that no input is missing";
    return;
  }
  found.note = fmt::format("has an emulator that may miss {:.0f}% of its variance. ",
                           100 * std::min(1.0, scalar.most_unexplained));
  if (is_mixed) {
    found.note += "It rests on coarse members, so fine_runs: all may help";
  } else if (scalar.unexplained > 100 * missed_in_design) {
    found.note +=
        "Only the validation runs show that, so check that they were made as the others were, and that those "
        "leave no gaps";
  } else if (!is_sparse && has_few_large_errors(scalar.emulator.left_out())) {
    found.note += fmt::format(
        "It misses a few runs by far, as at a jump: give an input that switches as a choice, or try {} runs",
        4 * runs);
  } else if (is_sparse || is_still_learning(scalar, space, execution)) {
    found.note += fmt::format("More runs would help; try {}", 4 * runs);
  } else {
    found.note += "Half of the runs do about as well, as they would with noise, so more may not help";
  }
}

Response response_of(ScalarEmulator emulator) {
  return [emulator = std::move(emulator)](const Table& points) { return emulator.values_at(points); };
}

}  // namespace

Attribution attribute(const TestedScalar& scalar, std::span<const double> coarse, const Ensemble& ensemble,
                      const ParameterSpace& space, const StudySettings& settings,
                      const Execution& execution) {
  Attribution withheld{.indices = SobolIndices::zeros(space, settings), .note = "does not vary"};
  if (scalar.variance == 0) return withheld;
  const Index runs = std::ssize(scalar.design.values);
  SobolIndices indices(response_of(scalar.emulator), static_cast<double>(square(std::min<Index>(runs, 2000))),
                       {scalar.unexplained, scalar.most_unexplained, runs}, space, settings);
  if (!indices.are_useful()) {
    say_why_the_emulator_fails(scalar, space, ensemble.is_mixed(), execution, withheld);
    return withheld;
  }
  ScalarRuns coarser;
  for (Index n = 0; n < std::ssize(coarse); ++n) {
    if (!std::isnan(coarse[n]) && !ensemble.members[n].validates)
      coarser.add(ensemble.points.row(n), coarse[n]);
  }
  if (space.can_train_on(coarser.points))
    indices.allow_for_grid(response_of(ScalarEmulator::best_for(space, coarser, execution)));
  if (indices.are_useful()) return {.indices = indices.found()};
  withheld.note = "has other causes on a coarser grid; finer cells would help, and more runs would not";
  return withheld;
}

}  // namespace brink::study
