#include "jobs/deliverables/buildings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "geometry/mesh/mesh_shape.hpp"
#include "geometry/mesh/prisms.hpp"
#include "geometry/mesh/silhouette.hpp"
#include "io/sha256.hpp"
#include "jobs/flow/site/map_frame.hpp"
#include "platform/contains.hpp"
#include "solver/domain/wall_map.hpp"

namespace brink::jobs {
namespace {

Polygons disc_in(const Shape::Bounds& bounds) {
  constexpr int corners = 72;
  const Point centre = geometry::middle(bounds);
  const double radius = bounds.upper[0] - centre[0];
  Ring ring;
  for (int n = 0; n < corners; ++n) {
    const double angle = 2 * std::numbers::pi * n / corners;
    ring.push_back({centre[0] + radius * std::cos(angle), centre[1] + radius * std::sin(angle)});
  }
  return {{ring}};
}

/// The top of each column of cells in which it is drawn.
std::vector<Triangle> columns_taken(const Grid& grid, const Solid& solid) {
  std::vector<bool> is_taken(grid.cells[0] * grid.cells[1]);
  for (Index z = 0; z < grid.cells[2]; z += 16) {
    const Block slab{{0, 0, z}, {grid.cells[0], grid.cells[1], std::min<Index>(16, grid.cells[2] - z)}};
    const std::vector<geometry::Owner> owners = geometry::owners_of(grid, {&solid, 1}, slab);
    for (std::size_t n = 0; n < owners.size(); ++n) {
      if (owners[n] != 0) is_taken[n % is_taken.size()] = true;
    }
  }
  std::vector<Triangle> tops;
  for (Index n = 0; n < std::ssize(is_taken); ++n) {
    const Index3 cell = grid.whole().cell(n);
    const auto corner = [&](Index x, Index y) {
      return Point{grid.lower[0] + static_cast<double>(cell[0] + x) * grid.spacing(0),
                   grid.lower[1] + static_cast<double>(cell[1] + y) * grid.spacing(1), 0};
    };
    if (is_taken[n])
      tops.insert(tops.end(),
                  {{corner(0, 0), corner(1, 0), corner(1, 1)}, {corner(0, 0), corner(1, 1), corner(0, 1)}});
  }
  return tops;
}

Shape::Bounds bounds_of(std::span<const Triangle> triangles) {
  Shape::Bounds bounds = geometry::nowhere;
  for (const Triangle& triangle : triangles) geometry::include(bounds, geometry::bounds_of(triangle));
  return bounds;
}

class BuildingList {
 public:
  explicit BuildingList(const Case& site)
      : site_(&site), least_width_(1e-2 * site.problem.grid.smallest_spacing()) {}

  std::pair<std::vector<NamedBuilding>, std::shared_ptr<WatchedBuildings>> make() {
    if (!site_->has_plan()) return {};
    for (solid_ = 0; solid_ < std::ssize(site_->problem.solids); ++solid_) add_solid();
    if (named_.empty()) return {};
    return {std::move(named_), std::make_shared<WatchedBuildings>(site_->problem, std::move(shapes_))};
  }

 private:
  [[nodiscard]] const Solid& solid() const { return site_->problem.solids[solid_]; }

  void add_solid() {
    const SolidOrigin& origin = site_->layout.origins[solid_];
    const Shape::Bounds bounds = solid().shape->bounds();
    const bool is_ground = std::ranges::count(site_->layout.ground, solid_, &GroundSolid::position) > 0;
    if (origin.footprints) {
      add_footprints(*origin.footprints);
    } else if (origin.parts) {
      add_parts(*origin.parts);
    } else if (origin.kind == SolidOrigin::Kind::mesh && !is_ground) {
      MeshPart whole;
      for (const geometry::Facet& facet : geometry::facets_of(*solid().shape)) {
        if (!facet.is_lid) whole.triangles.push_back(facet.corners);
      }
      add_parts({&whole, 1});
    } else if (origin.kind == SolidOrigin::Kind::box) {
      Extent plan{{bounds.lower[0], bounds.lower[1]}, {bounds.upper[0], bounds.upper[1]}};
      plan.include(Extent{plan.middle(), plan.middle()}.widened(least_width_ / 2));
      add(solid().name, {{plan.corners()}}, bounds, {});
    } else if (origin.kind == SolidOrigin::Kind::sphere) {
      add(solid().name, disc_in(bounds), bounds, {});
    } else if (origin.kind == SolidOrigin::Kind::region) {
      add(solid().name, geometry::silhouette_of(columns_taken(site_->problem.grid, solid()), least_width_),
          geometry::nowhere, {});
    }
  }

  void add(std::string name, Polygons outline, const Shape::Bounds& bounds, geometry::BuildingShape shape) {
    const Grid& grid = site_->problem.grid;
    NamedBuilding& named =
        named_.emplace_back(NamedBuilding{std::move(name), solid().name, std::move(outline)});
    const auto passes = [&](int axis, int side) {
      named.is_cut_off = true;
      if (site_->problem.boundaries[axis][side].kind != BoundaryKind::wall) named.goes_on_unseen = true;
    };
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      if (axis < 2 && bounds.lower[axis] < grid.lower[axis]) passes(axis, 0);
      if (bounds.upper[axis] > grid.upper[axis]) passes(axis, 1);
    }
    if (grid.dimensions == 3 && bounds.upper[2] > grid.upper[2]) named.top = bounds.upper[2];
    shape.solid = solid_;
    shapes_.push_back(std::move(shape));
  }

  void add_parts(std::span<const MeshPart> parts) {
    io::Words names;
    for (const MeshPart& part : parts) names.push_back(part.name.empty() ? solid().name : part.name);
    names = io::made_distinct(std::move(names));
    for (std::size_t n = 0; n < parts.size(); ++n) {
      const std::vector<Triangle>& triangles = parts[n].triangles;
      Polygons outline = geometry::silhouette_of(triangles, least_width_);
      if (!outline.empty()) add(names[n], std::move(outline), bounds_of(triangles), {.surface = triangles});
    }
  }

  /// An outline and its parts are one building. Those that share a name are told apart by their features.
  void add_footprints(const Buildings& footprints) {
    std::map<Index, std::vector<const Building*>> features;
    for (const Building& footprint : footprints) features[footprint.feature].push_back(&footprint);
    std::map<std::string, int> uses;
    for (const auto& feature : features) ++uses[feature.second.front()->name];
    for (const auto& [feature, parts] : features) {
      Polygons outline;
      geometry::BuildingShape shape{.is_closed = true};
      for (const Building* const part : parts) {
        for (const Polygon& polygon : part->outline)
          geometry::add_prism(outline.emplace_back(polygon), part->floor, part->top, shape.surface);
      }
      const std::string& name = parts.front()->name;
      const Shape::Bounds bounds = bounds_of(shape.surface);
      add(uses[name] > 1 ? fmt::format("{} (feature {})", name, feature) : name, std::move(outline), bounds,
          std::move(shape));
    }
  }

  const Case* site_;
  double least_width_;
  Index solid_ = 0;
  std::vector<NamedBuilding> named_;
  std::vector<geometry::BuildingShape> shapes_;
};

/// A whole number that a double holds.
double number_for(const NamedBuilding& building) {
  io::Sha256 hash;
  hash.add(building.solid + '\n' + building.name);
  return static_cast<double>(std::stoull(hash.finish().substr(0, 13), nullptr, 16));
}

/// A solid's name goes before a building's.
std::vector<bool> with_panels(const io::Entry& entry, Case& site, const std::vector<NamedBuilding>& named) {
  std::vector<bool> has_panels(named.size());
  for (const std::string& owner : site.output.panels.owners) {
    const bool is_solid = contains(site.layout.listed, owner);
    bool is_found = false;
    for (std::size_t n = 0; n < named.size(); ++n) {
      if ((is_solid ? named[n].solid : named[n].name) == owner) has_panels[n] = is_found = true;
    }
    if (is_found) continue;
    if (std::ranges::count(site.problem.solids, owner, &Solid::name) > 0)
      entry.fail("the ground takes no panels");
    if (is_solid) {
      site.warnings.push_back(fmt::format("the solid '{}' is not enabled, so it has no panels", owner));
      continue;
    }
    io::Words known = site.layout.listed;
    for (const NamedBuilding& building : named) known.push_back(building.name);
    entry.fail(fmt::format(
        "there is no solid or building '{}' in the grid{}", owner,
        known.empty() ? "" : fmt::format("; the nearest name is '{}'", io::nearest(owner, known))));
  }
  return contains(has_panels, true) ? has_panels : std::vector<bool>();
}

}  // namespace

/// The middle of the widest stretch on a level line through its largest polygon.
MapPoint NamedBuilding::middle() const {
  return middle_in(Extent::of(outline));
}

MapPoint NamedBuilding::middle_in(const Extent& frame) const {
  if (outline.empty()) return {NAN, NAN};
  const Polygon& largest = *std::ranges::max_element(
      outline, {}, [](const Polygon& one) { return std::abs(signed_area(one.front())); });
  const Extent own = Extent::of({largest});
  const double south = std::max(own.lower[1], frame.lower[1]);
  const double north = std::min(own.upper[1], frame.upper[1]);
  MapPoint found = own.middle();
  double widest = 0;
  for (const double share : {0.5, 0.25, 0.75, 0.1, 0.9}) {
    if (widest > 0 || south > north) break;
    const double y = std::lerp(south, north, share);
    std::vector<double> sides;
    for_each_crossing(largest, y,
                      [&](double x) { sides.push_back(std::clamp(x, frame.lower[0], frame.upper[0])); });
    std::ranges::sort(sides);
    for (std::size_t n = 1; n < sides.size(); n += 2) {
      if (sides[n] - sides[n - 1] <= widest) continue;
      widest = sides[n] - sides[n - 1];
      found = {(sides[n] + sides[n - 1]) / 2, y};
    }
  }
  return found;
}

CaseBuildings buildings_of(const Case& site) {
  auto [named, watched] = BuildingList(site).make();
  return {std::move(named), std::move(watched)};
}

std::vector<NamedBuilding> watch_buildings(io::JobReader& job, Case& site) {
  auto [named, watched] = BuildingList(site).make();
  std::vector<bool> has_panels = with_panels(job["output"]["panels"]["solid"], site, named);
  if (!watched) return {};
  std::ranges::transform(named, std::back_inserter(watched->keys), number_for);
  watched->has_panels = std::move(has_panels);
  watched->panel_size = site.output.panels.size;
  site.problem.buildings = watched;
  return std::move(named);
}

io::Words short_names(const std::vector<NamedBuilding>& buildings) {
  constexpr std::size_t most_digits = 8;
  io::Words names(buildings.size());
  std::ranges::transform(buildings, names.begin(), &NamedBuilding::name);
  const auto is_long_number = [](const std::string& name) {
    return name.size() > 12 &&
           name.find_first_not_of("0123456789", name.size() - most_digits) == std::string::npos;
  };
  for (std::size_t digits = 4; digits <= most_digits; ++digits) {
    std::set<std::string> ends;
    if (std::ranges::any_of(names, [&](const std::string& name) {
          return is_long_number(name) && !ends.insert(name.substr(name.size() - digits)).second;
        }))
      continue;
    for (std::string& name : names) {
      if (is_long_number(name)) name.replace(0, name.size() - digits, "…");
    }
    break;
  }
  return names;
}

std::vector<io::SiteMap::Mark> name_marks(const std::vector<NamedBuilding>& buildings,
                                          std::span<const Index> rows, const Grid& grid) {
  constexpr std::size_t most_tried = 200;
  const io::Words names = short_names(buildings);
  std::vector<io::SiteMap::Mark> marks;
  for (const Index row : rows.first(std::min(rows.size(), most_tried))) {
    const auto [x, y] = buildings[row].middle_in(plan_of(grid));
    marks.push_back({x, y, names[row], io::SiteMap::Mark::Kind::name});
  }
  return marks;
}

double bearing_of(const Point& way) {
  const double degrees = std::atan2(way[0], way[1]) * 180 / std::numbers::pi;
  return std::fmod(std::round(100 * degrees) + 36000, 36000) / 100;
}

const char* compass_name(double bearing) {
  constexpr std::array names{"north", "north-east", "east", "south-east",
                             "south", "south-west", "west", "north-west"};
  return names[std::lround(bearing / 45) % names.size()];
}

Columns columns_of(const std::vector<NamedBuilding>& buildings) {
  std::array<Column, 4> columns;
  for (const NamedBuilding& building : buildings) {
    columns[0].text.push_back(building.name);
    columns[1].text.push_back(building.solid);
    const auto [x, y] = building.middle();
    columns[2].numbers.push_back(x);
    columns[3].numbers.push_back(y);
  }
  return {{"building", columns[0]}, {"solid", columns[1]}, {"x", columns[2]}, {"y", columns[3]}};
}

}  // namespace brink::jobs
