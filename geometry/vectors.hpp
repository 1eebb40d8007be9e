// Arithmetic on points and on boxes.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "brink/solids.hpp"

namespace brink::geometry {

using Bounds = Shape::Bounds;
using Cover = Shape::Cover;
using Crossing = Shape::Crossing;
using Plane = Shape::Plane;
using Resolution = Shape::Resolution;

inline Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point operator*(double factor, const Point& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Point& a) {
  return std::sqrt(dot(a, a));
}

/// Zero stays zero.
inline Point unit(const Point& a) {
  const double size = length(a);
  return size > 0 ? Point{a[0] / size, a[1] / size, a[2] / size} : a;
}

inline Point along_axis(int axis, double size = 1) {
  Point vector{};
  vector[axis] = size;
  return vector;
}

inline Point between(const Point& from, const Point& to, double share) {
  return from + share * (to - from);
}

inline Point flattened(Point a, int dimensions) {
  for (int axis = dimensions; axis < 3; ++axis) a[axis] = 0;
  return a;
}

/// Unit vectors at right angles to a unit normal and to each other. Only the first `dimensions - 1` count.
inline std::array<Point, 2> tangents_to(const Point& normal, int dimensions) {
  if (dimensions < 3) return {Point{-normal[1], normal[0], 0}, Point{}};
  const Point first = unit(cross(normal, along_axis(std::abs(normal[2]) < 0.9 ? 2 : 0)));
  return {first, cross(normal, first)};
}

inline constexpr double endless = std::numeric_limits<double>::infinity();
inline constexpr Bounds everywhere{{-endless, -endless, -endless}, {endless, endless, endless}};
inline constexpr Bounds nowhere{everywhere.upper, everywhere.lower};

inline void include(Bounds& bounds, const Bounds& other) {
  for (int axis = 0; axis < 3; ++axis) {
    bounds.lower[axis] = std::min(bounds.lower[axis], other.lower[axis]);
    bounds.upper[axis] = std::max(bounds.upper[axis], other.upper[axis]);
  }
}

inline Bounds widened(const Bounds& bounds, double margin) {
  const Point step{margin, margin, margin};
  return {bounds.lower - step, bounds.upper + step};
}

inline Bounds around(const Point& point, double margin = 0) {
  return widened({point, point}, margin);
}

inline bool overlap(const Bounds& a, const Bounds& b) {
  return a.lower[0] <= b.upper[0] && b.lower[0] <= a.upper[0] && a.lower[1] <= b.upper[1] &&
         b.lower[1] <= a.upper[1] && a.lower[2] <= b.upper[2] && b.lower[2] <= a.upper[2];
}

inline bool encloses(const Bounds& outer, const Bounds& inner) {
  return overlap(outer, around(inner.lower)) && overlap(outer, around(inner.upper));
}

inline Point middle(const Bounds& bounds) {
  return between(bounds.lower, bounds.upper, 0.5);
}

/// The bits of `n` choose the upper end along each axis.
inline Point corner(const Bounds& bounds, int n) {
  Point point{};
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = (n >> axis & 1) != 0 ? bounds.upper[axis] : bounds.lower[axis];
  return point;
}

/// Calls visit(from, to) for each edge of a box in so many dimensions.
template <class Visit>
void for_each_edge(const Bounds& box, int dimensions, const Visit& visit) {
  for (int n = 0; n < 1 << dimensions; ++n) {
    for (int axis = 0; axis < dimensions; ++axis) {
      if ((n >> axis & 1) == 0) visit(corner(box, n), corner(box, n | 1 << axis));
    }
  }
}

}  // namespace brink::geometry
