#include "study/validation.hpp"

#include <boost/math/distributions/binomial.hpp>

#include <cmath>

namespace brink::study {

Coverage coverage_of(Index held, Index runs) {
  const auto successes = static_cast<double>(held);
  const auto trials = static_cast<double>(runs);
  return {.share = successes / trials,
          .lower = boost::math::binomial::find_lower_bound_on_p(trials, successes, 0.025),
          .upper = boost::math::binomial::find_upper_bound_on_p(trials, successes, 0.025)};
}

Validation validate_regions(const Ensemble& fresh, const emulator::FieldEmulator& emulator,
                            const Regions& regions, const RegionSettings& settings, Blas& blas) {
  const Index runs = fresh.points.rows();
  if (runs == 0) return {};
  const Index cells = emulator.deviations().rows;
  const Matrix<double> weights = emulator.mean_weights(fresh.points);
  const Matrix<double> predicted(blas.queue(), cells, 1);

  Index inner_held = 0;
  Index outer_held = 0;
  double squared_error = 0;
  for (Index run = 0; run < runs; ++run) {
    const std::vector<double>& truth = fresh.fields[run];
    const RegionCheck check = check_regions(regions, truth, settings);
    inner_held += check.inner_holds ? 1 : 0;
    outer_held += check.outer_holds ? 1 : 0;

    blas.multiply(emulator.deviations(), weights.view().column_range(run, 1), predicted.view());
    const std::vector<double> departure = predicted.to_host();
    for (Index cell = 0; cell < cells; ++cell) {
      squared_error += square(emulator.centre()[cell] + departure[cell] - truth[cell]);
    }
  }
  return {.runs = runs,
          .inner = coverage_of(inner_held, runs),
          .outer = coverage_of(outer_held, runs),
          .rmse = std::sqrt(squared_error / static_cast<double>(runs * cells))};
}

}  // namespace brink::study
