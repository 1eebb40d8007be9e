#include "study/analyse/validation.hpp"

#include <boost/math/distributions/binomial.hpp>

#include <algorithm>
#include <cmath>

#include "platform/first_error.hpp"
#include "platform/math/random.hpp"

namespace brink::study {

Sample take_sample(Ensemble& ensemble, bool validates) {
  Sample sample{.points = {.names = ensemble.points.names}};
  for (Index i = 0; i < std::ssize(ensemble.members); ++i) {
    const Member& member = ensemble.members[i];
    if (member.validates != validates || !member.failure.empty()) continue;
    std::ranges::copy(ensemble.points.row(i), std::back_inserter(sample.points.values));
    sample.fields.push_back(std::move(ensemble.fields[i]));
  }
  return sample;
}

Coverage coverage_of(Index held, Index runs) {
  const auto successes = static_cast<double>(held);
  const auto trials = static_cast<double>(runs);
  return {.share = successes / trials,
          .lower = boost::math::binomial::find_lower_bound_on_p(trials, successes, 0.025),
          .upper = boost::math::binomial::find_upper_bound_on_p(trials, successes, 0.025)};
}

Validation validate_regions(const Sample& fresh, const emulator::FieldEmulator& emulator,
                            const Regions& regions, const RegionSettings& settings, Blas& blas) {
  const Index runs = fresh.points.rows();
  if (runs == 0) return {};
  const Index cells = emulator.deviations().rows;
  const Matrix<double> weights = emulator.mean_weights(fresh.points);
  const Matrix<double> predicted(blas.queue(), cells, 1);

  constexpr Index compared_values = 2000;
  const Random random{.use = RandomUse::calibration_rows};
  const auto passing = [&](const std::vector<double>& field) {
    return static_cast<double>(
        std::ranges::count_if(field, [&](double value) { return settings.is_passed_by(value); }));
  };
  Validation validation{.runs = runs};
  std::vector<RegionCheck> checks(runs);
  validation.passing_cells.solved.resize(runs);
  FirstError error;
#pragma omp parallel for
  for (Index run = 0; run < runs; ++run) {
    error.guard([&] { checks[run] = check_regions(regions, fresh.fields[run], settings); });
    validation.passing_cells.solved[run] = passing(fresh.fields[run]);
  }
  error.rethrow();

  std::vector<double> emulated(cells);
  for (Index run = 0; run < runs; ++run) {
    const std::vector<double>& truth = fresh.fields[run];
    blas.gemm(emulator.deviations(), weights.view().column_range(run, 1), predicted.view());
    blas.queue().copy(emulated.data(), predicted.view().data, cells * sizeof(double));
    for (Index cell = 0; cell < cells; ++cell) {
      emulated[cell] += emulator.centre()[cell];
      validation.rmse += square(emulated[cell] - truth[cell]);
    }
    validation.passing_cells.emulated.push_back(passing(emulated));
    for (Index k = 0; k < divide_up(compared_values, runs); ++k) {
      const auto cell = static_cast<Index>(random.uniform(k, run) * static_cast<double>(cells));
      validation.values.solved.push_back(truth[cell]);
      validation.values.emulated.push_back(emulated[cell]);
    }
  }
  validation.rmse = std::sqrt(validation.rmse / static_cast<double>(runs * cells));
  validation.inner = coverage_of(std::ranges::count(checks, true, &RegionCheck::inner_holds), runs);
  validation.outer = coverage_of(std::ranges::count(checks, true, &RegionCheck::outer_holds), runs);
  validation.both = coverage_of(
      std::ranges::count_if(checks,
                            [](const RegionCheck& check) { return check.inner_holds && check.outer_holds; }),
      runs);
  return validation;
}

}  // namespace brink::study
