#include "study/analyse/grid_band.hpp"

#include <algorithm>
#include <cmath>

#include "platform/device/host_memory.hpp"
#include "platform/device/portable.hpp"
#include "solver/transfer/linear.hpp"

namespace brink::study {
namespace {

/// For a run of cells whose neighbours, near and far on each side, lie at the same offsets.
BRINK_VECTORISED void take_largest(const double* values, Index count, std::array<Index, 2> near,
                                   std::array<Index, 2> far, double* __restrict largest) {
  for (Index n = 0; n < count; ++n) {
    double most = values[n];
    for (int side = 0; side < 2; ++side) {
      const double beside = values[n + near[side]];
      const double beyond = values[n + far[side]];
      const double of_side = beside < beyond ? beyond : beside;  // NaN if the near one is solid
      most = most < of_side ? of_side : most;
    }
    largest[n] = most;
  }
}

/// Takes the largest within two cells along each axis in turn, but not beyond a solid.
void spread_largest(const Grid& grid, std::vector<double>& values, std::vector<double>& scratch) {
  Index stride = 1;
  for (int axis = 0; axis < grid.dimensions; stride *= grid.cells[axis++]) {
    const Index cells = grid.cells[axis];
#pragma omp parallel for
    for (Index line = 0; line < grid.size(); line += cells * stride) {
      for (Index position = 0, count = 0; position < cells; position += count) {
        count = position == 2 ? std::max<Index>(cells - 4, 1) : 1;
        const auto offset = [&](Index by) {
          return (std::clamp<Index>(position + by, 0, cells - 1) - position) * stride;
        };
        const Index first = line + position * stride;
        take_largest(&values[first], count * stride, {offset(-1), offset(1)}, {offset(-2), offset(2)},
                     &scratch[first]);
      }
    }
    std::swap(values, scratch);
  }
}

}  // namespace

std::vector<double> excess_over(const Grid& grid, std::span<const double> field, const Grid& coarse_grid,
                                std::span<const double> coarse) {
  std::vector<double> excess = solver::interpolated_linearly(coarse_grid, coarse, grid);
#pragma omp parallel for
  for (Index cell = 0; cell < grid.size(); ++cell) {
    const double own = field[cell];
    const double other = excess[cell];
    const bool is_rounding = std::abs(own - other) <= 1e-14 * std::abs(own);
    excess[cell] = is_rounding || (std::isnan(other) && !std::isnan(own)) ? 0 : own - other;
  }
  return excess;
}

Band band_around(const Grid& grid, std::span<const double> field, std::vector<double> excess) {
  std::vector<double> scratch = many_zeros(field.size());
  Band band{.lower = many_zeros(field.size()), .upper = std::move(excess)};
  for (std::size_t n = 0; n < field.size(); ++n) {
    band.lower[n] = std::max(-band.upper[n], 0.0);  // which keeps NaN
    band.upper[n] = std::max(band.upper[n], 0.0);
  }
  spread_largest(grid, band.lower, scratch);
  spread_largest(grid, band.upper, scratch);
  for (std::size_t n = 0; n < field.size(); ++n) {
    const double down = band.lower[n];
    const double up = band.upper[n];
    band.lower[n] = field[n] - reach_of(down, up);
    band.upper[n] = field[n] + reach_of(up, down);
  }
  return band;
}

void widen(Band& band, std::span<const double> to_hold) {
  for (std::size_t n = 0; n < to_hold.size(); ++n) {
    if (!std::isfinite(to_hold[n])) continue;
    band.lower[n] = std::min(band.lower[n], to_hold[n]);
    band.upper[n] = std::max(band.upper[n], to_hold[n]);
  }
}

double observed_order(const Ensemble& fine, const CoarserEnsembles& coarser,
                      const std::vector<bool>& chosen) {
  const Ensemble& halved = coarser.halved;
  const Ensemble& quartered = coarser.quartered;
  if (quartered.grid.size() * 3 > halved.grid.size() * 2) return NAN;
  // The coarsest grid spreads a jump's error this far, and counting only a part of it would lower the order.
  std::vector<double> counts(chosen.begin(), chosen.end());
  std::vector<double> scratch = many_zeros(counts.size());
  for (int pass = 0; pass < 4; ++pass) spread_largest(fine.grid, counts, scratch);
  double near = 0;
  double far = 0;
  double size = 0;
  for (std::size_t i = 0; i < quartered.fields.size(); ++i) {
    if (fine.fields[i].empty() || halved.fields[i].empty() || quartered.fields[i].empty()) continue;
    const std::vector<double> once = excess_over(fine.grid, fine.fields[i], halved.grid, halved.fields[i]);
    const std::vector<double> twice =
        excess_over(fine.grid, fine.fields[i], quartered.grid, quartered.fields[i]);
    for (std::size_t cell = 0; cell < once.size(); ++cell) {
      if (counts[cell] == 0 || std::isnan(once[cell])) continue;
      near += std::abs(once[cell]);
      far += std::abs(twice[cell] - once[cell]);
      size += std::abs(fine.fields[i][cell]);
    }
  }
  return near > 1e-11 * size && far > 0 ? std::log2(far / near) : NAN;
}

}  // namespace brink::study
