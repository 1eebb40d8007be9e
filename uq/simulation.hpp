// Conditional simulation. Given the observations, the field is its prediction plus a Gaussian error with the
// kriging errors' covariance. That covariance is factorised directly, scaled to unit diagonal, so that
// rounding in FP16 is relative to each site's own uncertainty.
#pragma once

#include <span>

#include "platform/random.hpp"
#include "uq/calibration.hpp"
#include "uq/kriging.hpp"
#include "uq/tile/trmm.hpp"

namespace brink::uq {

/// A loop body: turns rows of a covariance matrix into correlations.
struct ScaleToUnitDiagonal {
  MatrixView<double> rows;
  Index first_row;
  const double* sd;
  double jitter;

  BRINK_PORTABLE void operator()(Index i, Index j) const {
    rows(i, j) = first_row + i == j ? 1 + jitter : rows(i, j) / (sd[first_row + i] * sd[j]);
  }
};

/// A loop body over groups of four rows: standard normals, one draw a column.
template <class T>
struct FillNormals {
  MatrixView<T> normals;  ///< its stride leaves room for the last group
  Random random;
  Index first_draw;

  BRINK_PORTABLE void operator()(Index group, Index column) const {
    const auto values = random.normals<Accumulator<T>>(group, first_draw + column);
    unrolled<4>([&]<int K>() { normals(4 * group + K, column) = T(values[K]); });
  }
};

struct SimulationPlan {
  Index tile_size = 0;
  Index batch = 0;  ///< draws at a time

  static SimulationPlan of(const RegionsProblem& problem, Index sites, Device device);
};

struct SimulationReport {
  Index tiles = 0;
  double jitter = 0;
};

/// Feeds the calibration draws of (field − prediction) / sd at the sites.
SimulationReport simulate_errors(const RegionsProblem& problem, const Kriging& kriging, const Table& sites,
                                 std::span<const double> sd, Blas& blas, Calibration& calibration,
                                 const Execution& execution);

}  // namespace brink::uq
