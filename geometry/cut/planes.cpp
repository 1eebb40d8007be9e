#include "geometry/cut/planes.hpp"

namespace brink::geometry {
namespace {

/// Planes that lie close to the first of them.
struct Sheaf {
  Plane first;
  Plane sum{.weight = 0};

  [[nodiscard]] bool takes(const Plane& plane) const {
    constexpr double sharpest_bend = 0.42;  // the sine of 25°
    const double bend = length(cross(plane.normal, first.normal));
    const Point apart = plane.point - first.point;
    return bend < sharpest_bend && std::abs(dot(apart, first.normal)) <= 1e-3 + bend * length(apart);
  }

  void add(const Plane& plane) {
    sum.point = sum.point + plane.weight * plane.point;
    sum.normal = sum.normal + std::copysign(plane.weight, dot(plane.normal, first.normal)) * plane.normal;
    sum.weight += plane.weight;
  }
};

/// A wall that follows the grid but for rounding does so exactly.
Cut tidied(const Plane& plane) {
  Point normal = unit(plane.normal);
  for (double& part : normal) part = std::abs(part) < 1e-6 ? 0 : part;
  normal = unit(normal);
  return {normal, dot(normal, plane.point) / plane.weight};
}

bool passes_through_cell(const Cut& cut) {
  const double reach = (std::abs(cut.normal[0]) + std::abs(cut.normal[1]) + std::abs(cut.normal[2])) / 2;
  const bool is_aligned = reach == 0.5;
  return std::abs(cut.offset) < reach - (is_aligned ? 1e-5 : 1e-7);
}

}  // namespace

std::vector<Cut> cuts_for(std::span<const Plane> planes, const Point& centre, const Point& spacing,
                          int dimensions) {
  std::vector<Plane> in_cell;
  for (const Plane& plane : planes) {
    Plane own{.weight = plane.weight};
    for (int axis = 0; axis < dimensions; ++axis) {
      own.point[axis] = (plane.point[axis] - centre[axis]) / spacing[axis];
      own.normal[axis] = plane.normal[axis] * spacing[axis];
    }
    own.normal = unit(own.normal);
    if (own.normal != Point{} && passes_through_cell(tidied({own.point, own.normal}))) in_cell.push_back(own);
  }
  std::ranges::sort(in_cell, std::greater(), &Plane::weight);

  constexpr std::size_t most_sheaves = 32;
  std::vector<Sheaf> sheaves;
  for (const Plane& plane : in_cell) {
    const auto own = std::ranges::find_if(sheaves, [&](const Sheaf& sheaf) { return sheaf.takes(plane); });
    if (own != sheaves.end()) {
      own->add(plane);
    } else if (sheaves.size() < most_sheaves) {
      sheaves.emplace_back(plane).add(plane);
    }
  }
  std::ranges::sort(sheaves, std::greater(), [](const Sheaf& sheaf) { return sheaf.sum.weight; });

  std::vector<Cut> cuts;
  for (const Sheaf& sheaf : sheaves) {
    const Cut cut = tidied(sheaf.sum);
    if (cuts.size() < most_cuts && passes_through_cell(cut)) cuts.push_back(cut);
  }
  return cuts;
}

}  // namespace brink::geometry
