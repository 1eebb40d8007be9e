#include "solver/transfer/linear.hpp"

#include <algorithm>
#include <cmath>

#include "platform/device/host_memory.hpp"

namespace brink::solver {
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

}  // namespace

std::vector<double> interpolated_linearly(const Grid& coarse_grid, std::span<const double> coarse,
                                          const Grid& grid) {
  const Index3& cells = coarse_grid.cells;
  const std::array brackets{brackets_along(grid, coarse_grid, 0, 1),
                            brackets_along(grid, coarse_grid, 1, cells[0]),
                            brackets_along(grid, coarse_grid, 2, cells[0] * cells[1])};
  std::vector<double> values = many_zeros(grid.size());
#pragma omp parallel for
  for (Index row = 0; row < grid.cells[1] * grid.cells[2]; ++row) {
    const Bracket& y = brackets[1][row % grid.cells[1]];
    const Bracket& z = brackets[2][row / grid.cells[1]];
    const std::vector<double> along_x = interpolated_row(coarse, cells[0], y, z);
    Index cell = row * grid.cells[0];
    for (const Bracket& x : brackets[0]) {
      const double value = x.weight(0) * along_x[x.offsets[0]] + x.weight(1) * along_x[x.offsets[1]];
      values[cell++] =
          std::isnan(value) ? interpolated_beside_a_solid(coarse, {&x, &y, &z}, grid.dimensions) : value;
    }
  }
  return values;
}

}  // namespace brink::solver
