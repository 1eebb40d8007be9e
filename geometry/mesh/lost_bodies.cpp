#include "geometry/mesh/lost_bodies.hpp"

#include <map>

#include "geometry/cell_search.hpp"
#include "geometry/lattice.hpp"
#include "geometry/mesh/mesh_shape.hpp"

namespace brink::geometry {

bool is_lost(const Grid& grid, const Shape& whole, const Bounds& part,
             const std::function<std::shared_ptr<const Shape>()>& shape_of_part) {
  Index3 central{};
  for (int axis = 0; axis < 3; ++axis) {
    if (axis >= grid.dimensions) {
      if (part.lower[axis] > 0 || part.upper[axis] < 0) return false;
      continue;
    }
    const double lower = std::max(part.lower[axis], grid.lower[axis]);
    const double upper = std::min(part.upper[axis], grid.upper[axis]);
    if (2 * (upper - lower) <
        std::min(part.upper[axis] - part.lower[axis], grid.upper[axis] - grid.lower[axis]))
      return false;
    const auto cell = static_cast<Index>(((lower + upper) / 2 - grid.lower[axis]) / grid.spacing(axis));
    central[axis] = std::min(cell, grid.cells[axis] - 1);
  }
  return !Lattice(grid).is_inside(whole, central) && !takes_a_cell(grid, {.shape = shape_of_part()});
}

std::vector<Bounds> lost_pieces(const Grid& grid, const Shape& mesh) {
  std::map<std::int32_t, std::vector<const Triangle*>> pieces;
  for (const Facet& facet : facets_of(mesh)) {
    if (facet.body_sign != 0 && !facet.is_lid) pieces[facet.piece].push_back(&facet.corners);
  }
  std::vector<Bounds> lost;
  if (pieces.size() == 1 && std::ranges::all_of(facets_of(mesh), &Facet::body_sign)) return lost;
  for (const auto& piece : pieces) {
    Bounds bounds = nowhere;
    for (const Triangle* const triangle : piece.second) include(bounds, bounds_of(*triangle));
    const auto alone = [&] {
      std::vector<Triangle> triangles;
      triangles.reserve(piece.second.size());
      for (const Triangle* const triangle : piece.second) triangles.push_back(*triangle);
      return mesh_shape(std::move(triangles));
    };
    if (is_lost(grid, mesh, bounds, alone)) lost.push_back(bounds);
  }
  std::ranges::sort(lost, std::greater{}, [](const Bounds& one) { return length(one.upper - one.lower); });
  return lost;
}

}  // namespace brink::geometry
