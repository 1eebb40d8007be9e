// The surface between a gas cell and a solid one.
#include "geometry/lattice.hpp"
#include "geometry/solid_cells.hpp"

namespace brink::geometry {
namespace {

using Curvature = std::array<Point, 3>;

struct Contact {
  const Shape* shape;
  double share;
  Point point;
  Point normal;  ///< unit, within the grid's dimensions, and facing the segment's start
};

std::optional<Contact> contact_with(const Lattice& lattice, const Shape& shape, const Point& from,
                                    const Point& to) {
  const std::optional<Crossing> crossing = shape.first_crossing(from, to, lattice.resolution());
  if (!crossing) return std::nullopt;
  Point normal = unit(flattened(crossing->normal, lattice.dimensions()));
  if (normal == Point{}) normal = unit(from - to);
  if (dot(normal, to - from) > 0) normal = Point{} - normal;
  return Contact{&shape, crossing->share, between(from, to, crossing->share), normal};
}

std::optional<Contact> first_contact(const Lattice& lattice, std::span<const Solid> solids, const Point& from,
                                     const Point& to) {
  // A centre on the surface is solid, though rounding may leave it just outside.
  const Point beyond = between(from, to, 1.001);
  Bounds reach = around(from, lattice.margin());
  include(reach, around(beyond, lattice.margin()));
  std::optional<Contact> first;
  for (const Solid& solid : solids) {
    const Shape& shape = *solid.shape;
    if (!overlap(shape.bounds(), reach)) continue;
    std::optional<Contact> contact = contact_with(lattice, shape, from, to);
    if (!contact && shape.contains(to, lattice.margin())) {
      contact = contact_with(lattice, shape, from, beyond);
      if (contact) contact->share = 1;
    }
    if (contact && (!first || contact->share < first->share)) first = contact;
  }
  return first;
}

/// The surface that made a cell solid without holding its centre.
std::optional<Contact> nearest_sheet(const Lattice& lattice, std::span<const Solid> solids,
                                     const Index3& cell) {
  std::optional<Contact> nearest;
  for (int side = 0; side < 2 * lattice.dimensions(); ++side) {
    const Index3 neighbour = moved(cell, side / 2, side % 2 == 0 ? -1 : 1);
    if (!lattice.has(neighbour)) continue;
    for (const Solid& solid : solids) {
      if (lattice.is_inside(*solid.shape, cell)) return std::nullopt;
      const auto contact =
          contact_with(lattice, *solid.shape, lattice.centre(cell), lattice.centre(neighbour));
      if (contact && (!nearest || contact->share < nearest->share)) nearest = contact;
    }
  }
  return nearest;
}

/// How fast the normal turns over a step along the surface; zero if the surface ends first.
Point turning(const Lattice& lattice, const Contact& contact, const Point& tangent, double step) {
  const Point aside = contact.point + step * tangent;
  const Point rise = 0.75 * std::abs(step) * contact.normal;
  if (contact.shape->contains(aside + rise, 0)) return {};
  const std::optional<Contact> other = contact_with(lattice, *contact.shape, aside + rise, aside - rise);
  if (!other) return {};
  const Point change = other->normal - contact.normal;
  return length(change) < 1e-6 ? Point{} : (1 / step) * change;
}

double minmod(double a, double b) {
  if (a * b <= 0) return 0;
  return std::abs(a) < std::abs(b) ? a : b;
}

/// The shape operator in the basis of the tangents.
std::array<std::array<double, 2>, 2> bending(const Lattice& lattice, const Contact& contact,
                                             const std::array<Point, 2>& tangents) {
  const int count = lattice.dimensions() - 1;
  const std::optional<Point> centre = contact.shape->centre_of_curvature();
  std::array<std::array<double, 2>, 2> rates{};
  for (int i = 0; i < count; ++i) {
    if (centre) {
      rates[i][i] = 1 / length(flattened(contact.point - *centre, lattice.dimensions()));
      continue;
    }
    const double step = lattice.width(tangents[i]);
    const Point ahead = turning(lattice, contact, tangents[i], step);
    if (ahead == Point{}) continue;
    const Point behind = turning(lattice, contact, tangents[i], -step);
    for (int j = 0; j < count; ++j) rates[i][j] = minmod(dot(ahead, tangents[j]), dot(behind, tangents[j]));
  }
  rates[0][1] = rates[1][0] = minmod(rates[0][1], rates[1][0]);
  return rates;
}

Curvature curvature_at(const Lattice& lattice, const Contact& contact) {
  const std::array<Point, 2> tangents = tangents_to(contact.normal, lattice.dimensions());
  const auto rates = bending(lattice, contact, tangents);
  const double sharpest =
      std::abs(rates[0][0] + rates[1][1]) / 2 + std::hypot((rates[0][0] - rates[1][1]) / 2, rates[0][1]);
  const double spacing = std::max(lattice.width(tangents[0]), lattice.width(tangents[1]));
  Curvature curvature{};
  if (sharpest * spacing > 0.5 + 1e-6) return curvature;
  const auto& [s, t] = tangents;
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b) {
      curvature[a][b] = rates[0][0] * (s[a] * s[b]) + rates[1][1] * (t[a] * t[b]) +
                        rates[0][1] * (s[a] * t[b] + t[a] * s[b]);
    }
  }
  return curvature;
}

bool is_along_an_axis(const Point& normal) {
  return std::ranges::count_if(normal, [](double part) { return std::abs(part) > 1e-6; }) == 1;
}

}  // namespace

WallPatch wall_beside(const Grid& grid, std::span<const Solid> solids, const Index3& gas_cell, int side) {
  const Lattice lattice(grid);
  const int axis = side / 2;
  const bool is_upper = side % 2 == 1;
  const Index3 solid_cell = moved(gas_cell, axis, is_upper ? 1 : -1);
  const Point facing = along_axis(axis, is_upper ? -1 : 1);
  if (!lattice.has(solid_cell) || !lattice.has(gas_cell)) return {.normal = facing};

  const Point from = lattice.centre(gas_cell);
  if (const auto contact = first_contact(lattice, solids, from, lattice.centre(solid_cell))) {
    const Curvature curvature = curvature_at(lattice, *contact);
    const double share = std::clamp(contact->share, 0.0, 1.0);
    if (is_along_an_axis(contact->normal) && curvature == Curvature{})
      return {.share = share, .normal = facing};
    return {.is_aligned = false, .share = share, .normal = contact->normal, .curvature = curvature};
  }
  if (const auto sheet = nearest_sheet(lattice, solids, solid_cell)) {
    const Point normal =
        dot(sheet->normal, from - sheet->point) < 0 ? Point{} - sheet->normal : sheet->normal;
    if (!is_along_an_axis(normal) && dot(normal, facing) > 1e-6)
      return {.is_aligned = false, .normal = normal};
  }
  return {.normal = facing};
}

}  // namespace brink::geometry
