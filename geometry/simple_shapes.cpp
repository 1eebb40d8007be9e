// Boxes and spheres.
#include "geometry/vectors.hpp"
#include "platform/require.hpp"

namespace brink::geometry {
namespace {

class BoxShape final : public Shape {
 public:
  explicit BoxShape(const Bounds& box) : box_(box) {}

  [[nodiscard]] Bounds bounds() const override { return box_; }

  [[nodiscard]] bool contains(const Point& point, double margin) const override {
    return overlap(box_, around(point, margin));
  }

  [[nodiscard]] Cover cover(const Bounds& box) const override {
    if (!overlap(box_, box)) return Cover::none;
    return encloses(box_, box) ? Cover::all : Cover::part;
  }

  [[nodiscard]] std::optional<Crossing> first_crossing(const Point& from, const Point& to,
                                                       const Resolution& resolution) const override {
    // A segment along an edge must not slip by on a rounding error.
    const double slack = 1e-9 * resolution.spacing;
    Crossing entry{.normal = to - from};
    double exit = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double step = to[axis] - from[axis];
      const double lower = box_.lower[axis] - from[axis];
      const double upper = box_.upper[axis] - from[axis];
      if (step == 0) {
        if (lower > slack || upper < -slack) return std::nullopt;
        continue;
      }
      const double first = std::min(lower / step, upper / step);
      if (first >= entry.share) entry = {first, along_axis(axis)};
      exit = std::min(exit, std::max(lower / step, upper / step));
    }
    return entry.share <= exit ? std::optional(entry) : std::nullopt;
  }

  void add_planes(const Bounds& box, const Resolution& resolution,
                  std::vector<Plane>& planes) const override {
    if (!overlap(box_, box)) return;
    for (int axis = 0; axis < resolution.dimensions; ++axis) {
      for (const double position : {box_.lower[axis], box_.upper[axis]}) {
        if (position < box.lower[axis] || position > box.upper[axis]) continue;
        Point point = middle(box);
        point[axis] = position;
        planes.push_back({point, along_axis(axis)});
      }
    }
  }

 private:
  Bounds box_;
};

class SphereShape final : public Shape {
 public:
  SphereShape(const Point& centre, double radius) : centre_(centre), radius_(radius) {}

  [[nodiscard]] Bounds bounds() const override { return around(centre_, radius_); }

  [[nodiscard]] bool contains(const Point& point, double margin) const override {
    return length(point - centre_) <= radius_ + margin;
  }

  [[nodiscard]] Cover cover(const Bounds& box) const override {
    Point nearest{};
    Point farthest{};
    for (int axis = 0; axis < 3; ++axis) {
      nearest[axis] = std::clamp(centre_[axis], box.lower[axis], box.upper[axis]) - centre_[axis];
      farthest[axis] = std::max(centre_[axis] - box.lower[axis], box.upper[axis] - centre_[axis]);
    }
    if (length(nearest) > radius_) return Cover::none;
    return length(farthest) < radius_ ? Cover::all : Cover::part;
  }

  [[nodiscard]] std::optional<Crossing> first_crossing(const Point& from, const Point& to,
                                                       const Resolution&) const override {
    const Point start = from - centre_;
    const Point step = to - from;
    const double approach = -dot(start, step);
    const double excess = dot(start, start) - radius_ * radius_;
    const double discriminant = approach * approach - dot(step, step) * excess;
    if (approach <= 0 || discriminant < 0) return std::nullopt;
    const double share = std::max(0.0, excess / (approach + std::sqrt(discriminant)));
    if (share > 1) return std::nullopt;
    return Crossing{share, start + share * step};
  }

  [[nodiscard]] std::optional<Point> centre_of_curvature() const override { return centre_; }

 private:
  Point centre_;
  double radius_;
};

}  // namespace
}  // namespace brink::geometry

namespace brink {

void Shape::add_planes(const Bounds& box, const Resolution& resolution, std::vector<Plane>& planes) const {
  const auto add_first = [&](const Point& from, const Point& to) {
    if (contains(from, 0)) return;
    if (const auto crossing = first_crossing(from, to, resolution))
      planes.push_back({geometry::between(from, to, crossing->share), crossing->normal});
  };
  geometry::for_each_edge(box, resolution.dimensions, [&](const Point& one, const Point& other) {
    add_first(one, other);
    add_first(other, one);
  });
}

std::shared_ptr<const Shape> box_shape(Point lower, Point upper) {
  require(all_finite(lower) && all_finite(upper), "a box's corners must be finite");
  for (int axis = 0; axis < 3; ++axis) {
    require(lower[axis] <= upper[axis], "a box's lower {} is {}, which is above its upper, {}",
            axis_names[axis], lower[axis], upper[axis]);
  }
  return std::make_shared<geometry::BoxShape>(Shape::Bounds{lower, upper});
}

std::shared_ptr<const Shape> sphere_shape(Point centre, double radius) {
  require(all_finite(centre), "a sphere's centre must be finite");
  require(is_positive(radius), "a sphere's radius must be positive, not {}", radius);
  return std::make_shared<geometry::SphereShape>(centre, radius);
}

}  // namespace brink
