#include "solver/transfer/polynomial.hpp"

#include <cmath>

#include "solver/transfer/stride.hpp"

namespace brink::solver {
namespace {

/// By Lagrange's polynomial through the nearest values that no NaN cuts off. The position counts cells.
double polynomial_at(const double* line, Index stride, Index cells, double position, int points) {
  const auto is_known = [&](Index n) { return n >= 0 && n < cells && !std::isnan(line[n * stride]); };
  auto first = static_cast<Index>(std::floor(position + 1e-9));
  auto last = static_cast<Index>(std::ceil(position - 1e-9));
  if (!is_known(first) || !is_known(last)) return NAN;
  while (last - first + 1 < points && (is_known(first - 1) || is_known(last + 1))) {
    const bool prefers_lower = position - static_cast<double>(first) < static_cast<double>(last) - position;
    is_known(first - 1) && (prefers_lower || !is_known(last + 1)) ? --first : ++last;
  }
  double sum = 0;
  for (Index n = first; n <= last; ++n) {
    double weight = 1;
    for (Index other = first; other <= last; ++other)
      weight *= other == n ? 1 : (position - static_cast<double>(other)) / static_cast<double>(n - other);
    sum += weight * (line[n * stride] - line[first * stride]);
  }
  return line[first * stride] + sum;
}

/// Onto the target's cells along one axis, of which the field must have all its own.
Field interpolated_along(const Field& field, const Grid& grid, const Block& target, int axis, int points) {
  Block block = field.block;
  block.offset[axis] = target.offset[axis];
  block.cells[axis] = target.cells[axis];
  Field result = Field::zeros(field.grid, block);
  const Index stride = stride_along(field.block, axis);
  const double ratio = grid.spacing(axis) / field.grid.spacing(axis);
#pragma omp parallel for
  for (Index n = 0; n < block.size(); ++n) {
    Index3 cell = block.cell(n);
    const double position = (static_cast<double>(cell[axis]) + 0.5) * ratio - 0.5;
    cell[axis] = 0;
    result.values[n] = polynomial_at(&field.values[field.block.number(cell)], stride, field.block.cells[axis],
                                     position, points);
  }
  return result;
}

}  // namespace

Field interpolated_by_polynomials(Field whole, const Grid& grid, const Block& block, int points) {
  for (int axis = 0; axis < grid.dimensions; ++axis)
    whole = interpolated_along(whole, grid, block, axis, points);
  whole.grid = grid;
  return whole;
}

}  // namespace brink::solver
