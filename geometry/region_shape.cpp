// A shape of which only inside and outside are known.
#include <utility>

#include "geometry/vectors.hpp"
#include "platform/require.hpp"

namespace brink::geometry {
namespace {

/// The place between `outside` and `inside` where the answer changes.
template <class IsInside>
double bisect(double outside, double inside, int halvings, const IsInside& is_inside) {
  for (int n = 0; n < halvings; ++n) {
    const double halfway = (outside + inside) / 2;
    (is_inside(halfway) ? inside : outside) = halfway;
  }
  return (outside + inside) / 2;
}

class RegionShape final : public Shape {
 public:
  explicit RegionShape(std::function<bool(const Point&)> is_inside) : is_inside_(std::move(is_inside)) {}

  [[nodiscard]] Bounds bounds() const override { return everywhere; }

  [[nodiscard]] bool contains(const Point& point, double) const override { return is_inside_(point); }

  [[nodiscard]] bool separates(const Point& from, const Point& to, const Resolution&) const override {
    return is_inside_(0.5 * (from + to));
  }

  [[nodiscard]] std::optional<Crossing> first_crossing(const Point& from, const Point& to,
                                                       const Resolution& resolution) const override {
    // In this form, the ends and the midpoint are to the bit those that chose the cells.
    const auto at = [&](double share) { return (1 - share) * from + share * to; };
    const auto is_inside = [&](double share) { return is_inside_(at(share)); };
    const auto cells =
        static_cast<Index>(std::clamp(length(to - from) / resolution.spacing + 0.999, 1.0, 1e7));
    const auto samples = static_cast<double>(2 * cells);
    for (Index n = 1; n <= 2 * cells; ++n) {
      const double inside = static_cast<double>(n) / samples;
      if (!is_inside(inside)) continue;
      const double share = bisect(static_cast<double>(n - 1) / samples, inside, 38, is_inside);
      return Crossing{share, normal_at(at(share), unit(to - from), resolution)};
    }
    return std::nullopt;
  }

 private:
  /// Where the surface cuts the half of a small diamond that leads from `-inward` by `aside` to `inward`.
  /// Unlike a parallel segment, that path meets the surface at however flat an angle it is approached.
  [[nodiscard]] Point cut_beside(const Point& point, const Point& inward, const Point& aside) const {
    const auto offset = [&](double place) { return place * inward + (1 - std::abs(place)) * aside; };
    const auto is_inside = [&](double place) { return is_inside_(point + offset(place)); };
    constexpr double square_on = 2e-8;
    if (is_inside(square_on) && !is_inside(-square_on)) return unit(aside);
    return unit(offset(bisect(-1, 1, 27, is_inside)));
  }

  [[nodiscard]] Point normal_at(const Point& point, const Point& inward, const Resolution& resolution) const {
    if (resolution.dimensions == 1) return inward;
    const std::array<Point, 2> asides = tangents_to(inward, resolution.dimensions);
    // Far from the origin, rounding needs a longer reach.
    double reach = std::clamp(1e-8 * length(point), 2e-4 * resolution.spacing, 2e-2 * resolution.spacing);
    Point normal = inward;
    for (int attempt = 0; attempt < 3; ++attempt, reach /= 30) {
      const Point step = reach * inward;
      if (is_inside_(point - step) || !is_inside_(point + step)) continue;
      std::array<Point, 2> chords{Point{}, along_axis(2)};
      bool is_smooth = true;
      for (int n = 0; n + 1 < resolution.dimensions; ++n) {
        const Point ahead = cut_beside(point, step, reach * asides[n]);
        const Point behind = cut_beside(point, step, -reach * asides[n]);
        chords[n] = ahead - behind;
        is_smooth = is_smooth && length(ahead + behind) < std::max(1e-3, 2 * reach / resolution.spacing);
      }
      normal = cross(chords[0], chords[1]);
      if (is_smooth) break;  // or else an edge is within reach
    }
    return normal;
  }

  std::function<bool(const Point&)> is_inside_;
};

}  // namespace
}  // namespace brink::geometry

namespace brink {

std::shared_ptr<const Shape> region_shape(std::function<bool(const Point&)> is_inside) {
  require(is_inside != nullptr, "a region needs a function that says what is inside");
  return std::make_shared<geometry::RegionShape>(std::move(is_inside));
}

}  // namespace brink
