#include "study/analyse/validation.hpp"

#include <boost/math/distributions/binomial.hpp>

#include <algorithm>
#include <cmath>

#include "platform/first_error.hpp"
#include "platform/math/sampling.hpp"
#include "study/analyse/field_blocks.hpp"
#include "study/analyse/loops.hpp"
#include "study/inputs/member_weights.hpp"

namespace brink::study {

Coverage coverage_of(Index held, Index runs) {
  const auto successes = static_cast<double>(held);
  const auto trials = static_cast<double>(runs);
  return {.share = successes / trials,
          .lower = boost::math::binomial::find_lower_bound_on_p(trials, successes, 0.025),
          .upper = boost::math::binomial::find_upper_bound_on_p(trials, successes, 0.025)};
}

std::vector<double> worst_errors(const emulator::FieldEmulator& emulator, const Table& training_points,
                                 const Sample& fresh, const Compression& compression,
                                 const ParameterSpace& space, Blas& blas) {
  const Index runs = training_points.rows();
  const Index columns = emulator.deviations().columns;
  const std::vector<Index> rows =
      sample_without_replacement(runs, FieldBlocks::most_fields, {.use = RandomUse::calibration_rows});
  const std::vector<double> likelihoods = relative_likelihoods(space, training_points);
  std::vector<double> errors = emulator.left_out_errors(rows);
  for (Index k = 0; k < std::ssize(errors); ++k) errors[k] *= std::sqrt(likelihoods[rows[k / columns]]);
  const Buffer<double> largest(blas.queue(), emulator.deviations().rows);
  FieldBlocks(emulator, 1, blas)
      .for_each(Matrix<double>(blas.queue(), columns, errors).view(), FieldBlocks::Column::cell,
                [&](MatrixView<double> block, Index first_cell) {
                  reduce_columns(blas.queue(), block.rows, block.columns,
                                 LargestSize{.values = block, .largest = largest.data() + first_cell});
                });
  std::vector<double> worst = largest.to_host();
  if (fresh.fields.empty()) return worst;
  const Matrix<double> weights = emulator.mean_weights(fresh.points);
  for (Index run = 0; run < fresh.points.rows(); ++run) {
    const std::vector<double> emulated = emulator.field_with(weights.view().column_range(run, 1));
#pragma omp parallel for if (worst.size() > 10'000)
    for (std::size_t cell = 0; cell < worst.size(); ++cell)
      worst[cell] = std::max(worst[cell], std::abs(emulated[cell] - compression(fresh.fields[run][cell])));
  }
  return worst;
}

Validation validate_emulator(const Sample& fresh, const emulator::FieldEmulator& emulator,
                             const RegionSettings& settings) {
  const Index runs = fresh.points.rows();
  if (runs == 0) return {};
  const Index cells = emulator.deviations().rows;
  const Matrix<double> weights = emulator.mean_weights(fresh.points);

  constexpr Index compared_values = 2000;
  const Random random{.use = RandomUse::calibration_rows};
  const auto passing = [&](const std::vector<double>& field) {
    return static_cast<double>(
        std::ranges::count_if(field, [&](double value) { return settings.is_passed_by(value); }));
  };
  Validation validation{.runs = runs};
  for (Index run = 0; run < runs; ++run) {
    const std::vector<double>& truth = fresh.fields[run];
    const std::vector<double> emulated = emulator.field_with(weights.view().column_range(run, 1));
    for (Index cell = 0; cell < cells; ++cell) validation.rmse += square(emulated[cell] - truth[cell]);
    validation.passing_cells.solved.push_back(passing(truth));
    validation.passing_cells.emulated.push_back(passing(emulated));
    for (Index k = 0; k < divide_up(compared_values, runs); ++k) {
      const auto cell = static_cast<Index>(random.uniform(k, run) * static_cast<double>(cells));
      validation.values.solved.push_back(truth[cell]);
      validation.values.emulated.push_back(emulated[cell]);
    }
  }
  validation.rmse = std::sqrt(validation.rmse / static_cast<double>(runs * cells));
  return validation;
}

void validate_regions(const Sample& least, const Sample& most, const Regions& regions,
                      const RegionSettings& settings, Validation& validation) {
  const Index runs = validation.runs = least.points.rows();
  if (runs == 0) return;
  Index inner = 0;
  Index outer = 0;
  Index both = 0;
  FirstError error;
#pragma omp parallel for reduction(+ : inner, outer, both)
  for (Index run = 0; run < runs; ++run) {
    error.guard([&] {
      const bool inner_holds = check_regions(regions, least.fields[run], settings).inner_holds;
      const bool outer_holds = check_regions(regions, most.fields[run], settings).outer_holds;
      inner += inner_holds ? 1 : 0;
      outer += outer_holds ? 1 : 0;
      both += inner_holds && outer_holds ? 1 : 0;
    });
  }
  error.rethrow();
  validation.inner = coverage_of(inner, runs);
  validation.outer = coverage_of(outer, runs);
  validation.both = coverage_of(both, runs);
}

}  // namespace brink::study
