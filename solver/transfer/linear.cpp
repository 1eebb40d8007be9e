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

std::array<std::vector<Bracket>, 3> brackets_of(const Grid& grid, const Grid& coarse) {
  return {brackets_along(grid, coarse, 0, 1), brackets_along(grid, coarse, 1, coarse.cells[0]),
          brackets_along(grid, coarse, 2, coarse.cells[0] * coarse.cells[1])};
}

using CellBrackets = std::array<const Bracket*, 3>;

CellBrackets brackets_at(const std::array<std::vector<Bracket>, 3>& all, const Index3& cell) {
  return {&all[0][cell[0]], &all[1][cell[1]], &all[2][cell[2]]};
}

/// Calls visit(place, weight) for each coarse cell around a fine one's centre.
template <class Visit>
void for_each_corner(const CellBrackets& brackets, int dimensions, const Visit& visit) {
  for (int corner = 0; corner < 1 << dimensions; ++corner) {
    Index place = 0;
    double weight = 1;
    for (int axis = 0; axis < dimensions; ++axis) {
      const int side = corner >> axis & 1;
      place += brackets[axis]->offsets[side];
      weight *= brackets[axis]->weight(side);
    }
    visit(place, weight);
  }
}

/// Takes the corners of gas alone, and does not extrapolate.
double interpolated_beside_a_solid(std::span<const double> coarse, const CellBrackets& brackets,
                                   int dimensions) {
  double sum = 0;
  double gas = 0;
  for_each_corner(brackets, dimensions, [&](Index place, double weight) {
    if (std::isnan(coarse[place]) || weight < 0) return;
    sum += weight * coarse[place];
    gas += weight;
  });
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
  const std::array brackets = brackets_of(grid, coarse_grid);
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

std::vector<double> interpolated_linearly(const Grid& coarse_grid, std::span<const double> coarse,
                                          const Grid& grid, std::span<const Index> cells) {
  const std::array all = brackets_of(grid, coarse_grid);
  std::vector<double> values(cells.size());
  for (std::size_t n = 0; n < cells.size(); ++n) {
    const CellBrackets brackets = brackets_at(all, grid.whole().cell(cells[n]));
    for_each_corner(brackets, grid.dimensions,
                    [&](Index place, double weight) { values[n] += weight * coarse[place]; });
    if (std::isnan(values[n])) values[n] = interpolated_beside_a_solid(coarse, brackets, grid.dimensions);
  }
  return values;
}

std::vector<Index> cells_beneath(const Grid& coarse_grid, const Grid& grid, std::span<const Index> cells) {
  const std::array all = brackets_of(grid, coarse_grid);
  std::vector<bool> is_read(coarse_grid.size());
  for (const Index cell : cells) {
    for_each_corner(brackets_at(all, grid.whole().cell(cell)), grid.dimensions,
                    [&](Index place, double /*weight*/) { is_read[place] = true; });
  }
  std::vector<Index> read;
  for (Index place = 0; place < coarse_grid.size(); ++place) {
    if (is_read[place]) read.push_back(place);
  }
  return read;
}

}  // namespace brink::solver
