#include "study/analyse/grid_band.hpp"

#include <algorithm>
#include <cmath>

#include "platform/device/host_memory.hpp"
#include "platform/device/portable.hpp"

namespace brink::study {
namespace {

/// The two coarse cells between which a fine one's centre lies, or at an end the last two.
struct Bracket {
  std::array<Index, 2> offsets;
  double share;

  [[nodiscard]] double weight(int side) const { return side == 1 ? share : 1 - share; }
};

std::vector<Bracket> brackets_along(const Grid& grid, const Grid& coarse, int axis, Index stride) {
  std::vector<Bracket> all(grid.cells[axis]);
  const Index last = coarse.cells[axis] - 1;
  for (Index n = 0; n < grid.cells[axis] && last > 0; ++n) {
    const double position = (static_cast<double>(n) + 0.5) * grid.spacing(axis) / coarse.spacing(axis) - 0.5;
    const Index below = std::clamp<Index>(static_cast<Index>(position), 0, last - 1);
    all[n] = {{below * stride, (below + 1) * stride}, position - static_cast<double>(below)};
  }
  return all;
}

/// Takes the corners of gas alone, and does not extrapolate.
double interpolated_beside_a_solid(std::span<const double> coarse,
                                   const std::array<const Bracket*, 3>& brackets, int dimensions) {
  double sum = 0;
  double gas = 0;
  for (int corner = 0; corner < 1 << dimensions; ++corner) {
    Index place = 0;
    double weight = 1;
    for (int axis = 0; axis < dimensions; ++axis) {
      const int side = corner >> axis & 1;
      place += brackets[axis]->offsets[side];
      weight *= brackets[axis]->weight(side);
    }
    if (std::isnan(coarse[place]) || weight < 0) continue;
    sum += weight * coarse[place];
    gas += weight;
  }
  return sum / gas;
}

/// The coarse field along x, at a fine row's y and z. It is NaN beside a solid.
std::vector<double> interpolated_row(std::span<const double> coarse, Index cells, const Bracket& y,
                                     const Bracket& z) {
  std::vector<double> row(cells);
  for (int corner = 0; corner < 4; ++corner) {
    const double weight = y.weight(corner & 1) * z.weight(corner >> 1);
    const Index first = y.offsets[corner & 1] + z.offsets[corner >> 1];
    for (Index n = 0; n < cells; ++n) row[n] += weight * coarse[first + n];
  }
  return row;
}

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
  const Index3& cells = coarse_grid.cells;
  const std::array brackets{brackets_along(grid, coarse_grid, 0, 1),
                            brackets_along(grid, coarse_grid, 1, cells[0]),
                            brackets_along(grid, coarse_grid, 2, cells[0] * cells[1])};
  std::vector<double> excess = many_zeros(field.size());
#pragma omp parallel for
  for (Index row = 0; row < grid.cells[1] * grid.cells[2]; ++row) {
    const Bracket& y = brackets[1][row % grid.cells[1]];
    const Bracket& z = brackets[2][row / grid.cells[1]];
    const std::vector<double> along_x = interpolated_row(coarse, cells[0], y, z);
    Index cell = row * grid.cells[0];
    for (const Bracket& x : brackets[0]) {
      const double own = field[cell];
      double other = x.weight(0) * along_x[x.offsets[0]] + x.weight(1) * along_x[x.offsets[1]];
      if (std::isnan(other)) other = interpolated_beside_a_solid(coarse, {&x, &y, &z}, grid.dimensions);
      const bool is_rounding = std::abs(own - other) <= 1e-14 * std::abs(own);
      excess[cell++] = is_rounding || (std::isnan(other) && !std::isnan(own)) ? 0 : own - other;
    }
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
