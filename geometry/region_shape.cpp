// A shape of which only inside and outside are known.
#include <utility>

#include "geometry/vectors.hpp"
#include "platform/require.hpp"

namespace brink::geometry {
namespace {

/// The place between `outside` and `inside` just past which the answer changes.
template <class IsInside>
double bisect(double outside, double inside, int halvings, const IsInside& is_inside) {
  for (int n = 0; n < halvings; ++n) {
    const double halfway = (outside + inside) / 2;
    (is_inside(halfway) ? inside : outside) = halfway;
  }
  return inside;
}

class RegionShape final : public Shape {
 public:
  RegionShape(std::function<bool(const Point&)> is_inside, std::function<std::uint64_t(const Point&)> zone)
      : is_inside_(std::move(is_inside)), zone_(std::move(zone)) {}

  [[nodiscard]] Bounds bounds() const override { return everywhere; }

  [[nodiscard]] bool contains(const Point& point, double) const override { return is_inside_(point); }

  [[nodiscard]] std::optional<Crossing> first_crossing(const Point& from, const Point& to,
                                                       const Resolution& resolution) const override {
    for (const Change& change : changes_along(from, to, resolution)) {
      if (change.enters)
        return Crossing{change.share,
                        normal_at(between(from, to, change.share), unit(to - from), resolution)};
    }
    return std::nullopt;
  }

  void add_planes(const Bounds& box, const Resolution& resolution,
                  std::vector<Plane>& planes) const override {
    if (zone_ && is_in_one_zone(box, resolution.dimensions)) return;
    for_each_edge(box, resolution.dimensions, [&](const Point& from, const Point& to) {
      for (const Change& change : changes_along(from, to, resolution)) {
        const Point point = between(from, to, change.share);
        planes.push_back({point, normal_at(point, unit(change.enters ? to - from : from - to), resolution)});
      }
    });
  }

 private:
  struct Sample {
    bool is_inside;
    std::uint64_t zone;

    bool operator==(const Sample&) const = default;
  };
  struct Change {
    double share;
    bool enters;
  };

  [[nodiscard]] Sample sample_at(const Point& point) const {
    return {is_inside_(point), zone_ ? zone_(point) : 0};
  }

  [[nodiscard]] bool is_in_one_zone(const Bounds& box, int dimensions) const {
    const std::uint64_t central = zone_(middle(box));
    for (int n = 0; n < 1 << dimensions; ++n) {
      if (zone_(corner(box, n)) != central) return false;
    }
    return true;
  }

  /// In order. Closing in on the border between two zones cannot miss a wall that lies on it.
  [[nodiscard]] std::vector<Change> changes_along(const Point& from, const Point& to,
                                                  const Resolution& resolution) const {
    const double samples =
        (zone_ ? 2 : 16) * std::clamp(std::ceil(length(to - from) / resolution.spacing - 0.01), 1.0, 1e7);
    std::vector<Change> changes;
    double share = 0;
    Sample here = sample_at(from);
    for (Index n = 1; share < 1; ++n) {
      const double goal = static_cast<double>(n) / samples;
      const Sample at_goal = sample_at(between(from, to, goal));
      for (int borders = 0; here != at_goal && borders < 64; ++borders) {
        Sample beyond = at_goal;
        share = bisect(share, goal, 38, [&](double halfway) {
          const Sample found = sample_at(between(from, to, halfway));
          if (found != here) beyond = found;
          return found != here;
        });
        if (beyond.is_inside != here.is_inside) changes.push_back({share, beyond.is_inside});
        here = beyond;
      }
      if (at_goal.is_inside != here.is_inside) changes.push_back({goal, at_goal.is_inside});
      share = goal;
      here = at_goal;
    }
    return changes;
  }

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
  std::function<std::uint64_t(const Point&)> zone_;
};

}  // namespace
}  // namespace brink::geometry

namespace brink {

std::shared_ptr<const Shape> region_shape(std::function<bool(const Point&)> is_inside,
                                          std::function<std::uint64_t(const Point&)> zone) {
  require(is_inside != nullptr, "a region needs a function that says what is inside");
  return std::make_shared<geometry::RegionShape>(std::move(is_inside), std::move(zone));
}

}  // namespace brink
