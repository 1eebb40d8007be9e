#include "uq/simulation.hpp"

#include <algorithm>

#include "uq/jitter.hpp"
#include "uq/tile/cholesky.hpp"

namespace brink::uq {
namespace {

/// Returns the jitter that it took.
double factorise_errors(const Kriging& kriging, const Table& sites, std::span<const double> sd, Blas& blas,
                        const TileMatrix<double>& factor, const Execution& execution) {
  const Projection projection = kriging.project(sites);
  const Buffer<double> device_sd(blas.queue(), sd);
  return smallest_jitter("the covariance matrix of the prediction errors", [&](double jitter) {
    for (Index i = 0; i < factor.tile_rows(); ++i) {
      const MatrixView<double> rows = factor.row(i);
      kriging.error_covariance(projection, factor.first(i), rows);
      for_each_entry(
          blas.queue(), rows.rows, rows.columns,
          ScaleToUnitDiagonal{
              .rows = rows, .first_row = factor.first(i), .sd = device_sd.data(), .jitter = jitter});
    }
    return cholesky(blas, factor, execution);
  });
}

template <class T>
void draw(const TileMatrix<T>& factor, const RegionSettings& settings, Index batch, Blas& blas,
          Calibration& calibration, const Execution& execution) {
  const Matrix<T> normals(blas.queue(), TileMatrix<T>::padded(factor.order()), batch);
  const Matrix<Accumulator<T>> scratch(blas.queue(), TileMatrix<T>::padded(factor.tile_size()), batch);
  const Random random{.seed = settings.seed, .use = RandomUse::field_draws};
  for (Index first = 0; first < settings.draws; first += batch) {
    const MatrixView<T> z = normals.view().column_range(0, std::min(batch, settings.draws - first));
    for_each_entry(blas.queue(), divide_up<Index>(factor.order(), 4), z.columns,
                   FillNormals<T>{.normals = z, .random = random, .first_draw = first});
    trmm(blas, factor, z, scratch.view(), [&](Index first_site, MatrixView<Accumulator<T>> errors) {
      calibration.add(errors, first_site, first);
    });
    execution.report("simulating",
                     static_cast<double>(first + z.columns) / static_cast<double>(settings.draws));
  }
}

}  // namespace

SimulationPlan SimulationPlan::of(const RegionsProblem& problem, Index sites, Device device) {
  const bool gpu = device == Device::gpu;
  return {.tile_size =
              std::min(problem.simulation.tile_size.value_or(gpu ? 2048 : 384), std::max<Index>(sites, 1)),
          .batch = std::min<Index>(problem.regions.draws, gpu ? 8192 : 1024)};
}

SimulationReport simulate_errors(const RegionsProblem& problem, const Kriging& kriging, const Table& sites,
                                 std::span<const double> sd, Blas& blas, Calibration& calibration,
                                 const Execution& execution) {
  const SimulationPlan plan = SimulationPlan::of(problem, sites.rows(), execution.device);
  const TileMatrix<double> factor(blas.queue(), sites.rows(), plan.tile_size);
  const double jitter = factorise_errors(kriging, sites, sd, blas, factor, execution);
  if (problem.simulation.precision == SimulationPrecision::mixed) {
    draw(rounded_to_half(blas.queue(), factor), problem.regions, plan.batch, blas, calibration, execution);
  } else {
    draw(factor, problem.regions, plan.batch, blas, calibration, execution);
  }
  return {.tiles = factor.tile_count(), .jitter = jitter};
}

}  // namespace brink::uq
