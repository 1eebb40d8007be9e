// The shapes of solids. Points have three coordinates, and those that a grid lacks are 0.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "brink/field.hpp"
#include "brink/solid.hpp"

namespace brink {

using Triangle = std::array<Point, 3>;

inline constexpr Index most_triangles = 5'000'000;

/// A body that never changes, and that any number of threads may ask at once.
class Shape {
 public:
  struct Bounds {
    Point lower{};
    Point upper{};
  };
  enum class Cover { none, part, all };
  struct Crossing {
    double share = 0;  ///< of the way along the segment
    Point normal{};    ///< of any length, and facing either way
  };
  /// A flat part of the surface, or a plane at right angles to a thin wall that shows where it ends.
  struct Plane {
    Point point{};
    Point normal{};     ///< of any length, and facing either way
    double weight = 1;  ///< about its area within the box, over that of the box's side
  };
  /// The grid, for a shape that finds its surface by sampling.
  struct Resolution {
    int dimensions = 3;
    double spacing = 1;
  };

  Shape() = default;
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;
  virtual ~Shape() = default;

  /// Infinite where they are unknown.
  [[nodiscard]] virtual Bounds bounds() const = 0;
  /// Whether the point is inside, or within about `margin` of a surface whose place is known.
  [[nodiscard]] virtual bool contains(const Point& point, double margin) const = 0;
  /// How much of a box it fills. `part` is always a safe answer, and the only one if a surface meets the box.
  [[nodiscard]] virtual Cover cover(const Bounds&) const { return Cover::part; }
  /// Where a segment that starts outside first meets the surface.
  [[nodiscard]] virtual std::optional<Crossing> first_crossing(const Point& from, const Point& to,
                                                               const Resolution& resolution) const = 0;
  /// Adds the planes of the surface within a box of about a cell. By default, they are those that cross its
  /// edges.
  virtual void add_planes(const Bounds& box, const Resolution& resolution, std::vector<Plane>& planes) const;
  /// Only a sphere has one.
  [[nodiscard]] virtual std::optional<Point> centre_of_curvature() const { return std::nullopt; }
};

// These throw InputError if their arguments describe no shape.

/// It may have no thickness along any axis.
std::shared_ptr<const Shape> box_shape(Point lower, Point upper);
std::shared_ptr<const Shape> sphere_shape(Point centre, double radius);
/// The functions are called from many threads, at points up to two cells beyond the grid. `zone` numbers the
/// parts of space so that the two sides of a thin wall differ, and any wall between two zones is found.
/// Without it, a wall under a sixteenth of a cell thick may have holes.
std::shared_ptr<const Shape> region_shape(std::function<bool(const Point&)> is_inside,
                                          std::function<std::uint64_t(const Point&)> zone = {});
/// The triangles may overlap, face either way and leave holes. Those that enclose nothing are thin walls.
std::shared_ptr<const Shape> mesh_shape(std::vector<Triangle> triangles);

}  // namespace brink
