#include "solver/domain/decomposition.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "brink/errors.hpp"
#include "solver/problem.hpp"
#include "solver/scheme/face_rules.hpp"

namespace brink::solver {
namespace {

/// The area of all cuts, in cells; infinite if a block would be too thin.
double cut_area(const Grid& grid, const Index3& parts, int halo) {
  double area = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (parts[axis] > 1 && grid.cells[axis] < parts[axis] * halo) return HUGE_VAL;
    const Index cross_section = grid.size() / grid.cells[axis];
    area += static_cast<double>(parts[axis] - 1) * static_cast<double>(cross_section);
  }
  return area;
}

/// A tie goes to cuts across z and y, which leave long rows.
std::optional<Index3> best_parts(const Grid& grid, int ranks, int halo) {
  std::optional<Index3> best;
  double least = HUGE_VAL;
  for (Index x = 1; x <= ranks; ++x) {
    for (Index y = 1; ranks % x == 0 && y <= ranks / x; ++y) {
      if (ranks % (x * y) != 0) continue;
      const Index3 parts{x, y, ranks / (x * y)};
      if (const double area = cut_area(grid, parts, halo); area < least) {
        least = area;
        best = parts;
      }
    }
  }
  return best;
}

[[noreturn]] void refuse(const Grid& grid, int ranks, int halo) {
  int fewer = ranks - 1;
  while (!best_parts(grid, fewer, halo)) --fewer;
  throw InputError(fmt::format(
      "{} cells cannot be shared among {} ranks, because at this order a rank's block must be at least {} "
      "cells thick; use {} or more cells",
      fmt::join(std::span(grid.cells).first(grid.dimensions), " x "), ranks, halo,
      fewer == 1 ? "one rank" : fmt::format("{} ranks", fewer)));
}

}  // namespace

Subdomain subdomain_of(const Problem& problem, int ranks, int rank) {
  const Grid& grid = problem.grid;
  const int halo = stencil_width(problem.scheme);
  const std::optional<Index3> parts = best_parts(grid, ranks, halo);
  if (!parts) refuse(grid, ranks, halo);

  const Block all_ranks{.cells = *parts};
  const Index3 position = all_ranks.cell(rank);
  const Block block = grid.whole().part(position, *parts);
  Subdomain subdomain{
      .block = block,
      .layout = Layout::of(block, grid.dimensions, halo, problem.scheme.state == StatePrecision::fp32,
                           medium_of(problem).slots())};
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const Index count = all_ranks.cells[axis];
    Index3 next = position;
    next[axis] += side % 2 == 0 ? -1 : 1;
    if (is_periodic(problem, axis)) next[axis] = (next[axis] + count) % count;
    const bool exists = count > 1 && all_ranks.contains(next);
    subdomain.neighbours[side] = exists ? static_cast<int>(all_ranks.number(next)) : no_neighbour;
  }
  return subdomain;
}

CoreAndRim core_and_rim_of(const Subdomain& subdomain) {
  // A rim only as thick as the halo would leave most of each GPU tile idle.
  constexpr Index tile_edge = 16;
  CoreAndRim regions;
  Block rest = subdomain.layout.interior();
  for (int side = subdomain.layout.sides() - 1; side >= 0 && rest.size() > 0; --side) {
    if (subdomain.neighbours[side] == no_neighbour) continue;
    const int axis = side / 2;
    Block slab = rest;
    slab.cells[axis] = std::min(tile_edge, rest.cells[axis]);
    rest.cells[axis] -= slab.cells[axis];
    if (side % 2 == 0) {
      rest.offset[axis] += slab.cells[axis];
    } else {
      slab.offset[axis] += rest.cells[axis];
    }
    regions.rim.push_back(slab);
  }
  if (rest.size() > 0) regions.core.push_back(rest);
  return regions;
}

}  // namespace brink::solver
