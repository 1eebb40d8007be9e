#include "jobs/flow/site/footprints.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/mesh/lost_bodies.hpp"
#include "geometry/mesh/mesh_shape.hpp"
#include "geometry/mesh/prisms.hpp"
#include "jobs/flow/site/heights.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

/// Parts are drawn only so closely to their outline, and what they miss is no wall.
constexpr double narrowest_remainder = 0.3;

/// A feature with its place in the grid.
struct Candidate {
  io::Feature feature;
  std::string name;  ///< empty if it has none
  Extent extent;
  HeightRules::Span span;
  const Candidate* outline = nullptr;  ///< of a part
  Polygons parts;                      ///< of an outline: those that replace it

  [[nodiscard]] std::string label() const {
    if (!name.empty()) return name;
    return outline != nullptr && !outline->name.empty() ? outline->name
                                                        : fmt::format("feature {}", feature.number);
  }
};

/// Gives each part the outline within which most of it lies.
void find_outlines(std::vector<Candidate>& candidates) {
  std::vector<Candidate*> parts;
  double widest = 0;
  for (Candidate& one : candidates) {
    if (!is_building_part(one.feature)) continue;
    parts.push_back(&one);
    widest = std::max(widest, one.extent.longest_side());
  }
  const auto west = [](const Candidate* one) { return one->extent.lower[0]; };
  std::ranges::sort(parts, {}, west);
  for (Candidate& outline : candidates) {
    if (parts.empty() || is_building_part(outline.feature)) continue;
    for (auto next = std::ranges::lower_bound(parts, outline.extent.lower[0] - widest, {}, west);
         next != parts.end() && west(*next) < outline.extent.upper[0]; ++next) {
      Candidate& part = **next;
      if (!part.extent.meets(outline.extent) ||
          io::share_within(part.feature.polygons, outline.feature.polygons) <= 0.5)
        continue;
      part.outline = &outline;
      // A part that stands on the roof replaces nothing.
      if (outline.span.is_guessed || part.span.base < outline.span.top)
        outline.parts.insert(outline.parts.end(), part.feature.polygons.begin(), part.feature.polygons.end());
    }
  }
}

std::string counted(const io::Words& names, const char* one, const char* several) {
  return fmt::format("{} {} ({})", names.size(), names.size() == 1 ? one : several, io::abridge(names, 3));
}

struct FootprintRecipe {
  io::Path file;
  std::string layer;
  MapPlacing placing;
  Extent own_extent;
  HeightRules rules;
  io::Words name_properties;  ///< none if the features' own numbers name them
  Extent near;
  bool is_flat;

  struct Made {
    std::shared_ptr<const Footprints> footprints;
    Index triangles;  ///< or rather what takes as much memory
  };

  [[nodiscard]] Made make() const {
    const io::Reprojection reprojection(placing.from, placing.to);
    Footprints found{.whole_map = placing.of(reprojection, own_extent)};
    std::vector<io::Feature> features = io::read_features(
        file, layer, [&](const Extent& extent) { return placing.of(reprojection, extent).meets(near); });
    about_file(file, [&] {
      std::vector<Candidate> candidates = place(std::move(features), reprojection, found.warnings);
      find_outlines(candidates);
      add_buildings(candidates, found);
    });
    for (std::string& warning : found.warnings) warning = fmt::format("{}: {}", file.string(), warning);
    const Index count = std::ssize(found.all);
    return {std::make_shared<const Footprints>(std::move(found)), 4 * count};
  }

  [[nodiscard]] std::string name_of(const io::Feature& feature) const {
    for (const std::string& property : name_properties) {
      if (feature.properties.contains(property)) return feature.properties.at(property);
    }
    return name_properties.empty() ? std::to_string(feature.key) : "";
  }

  [[nodiscard]] HeightRules::Span span_of(const Candidate& one, std::optional<double> inherited) const {
    try {
      return rules.span_of(one.feature, inherited);
    } catch (const InputError& error) {
      throw InputError(fmt::format("feature {}{}: {}", one.feature.number,
                                   one.name.empty() ? "" : " (" + one.name + ')', error.what()));
    }
  }

  std::vector<Candidate> place(std::vector<io::Feature> features, const io::Reprojection& reprojection,
                               io::Words& warnings) const {
    std::vector<Candidate> candidates;
    io::Words shapeless;
    io::Words buried;
    for (io::Feature& feature : features) {
      std::string name = name_of(feature);
      Candidate one{.feature = std::move(feature), .name = std::move(name)};
      if (one.feature.polygons.empty() || is_underground(one.feature)) {
        (one.feature.polygons.empty() ? shapeless : buried).push_back(one.label());
        continue;
      }
      for (Polygon& polygon : one.feature.polygons) {
        for (Ring& ring : polygon) placing.apply(reprojection, ring);
      }
      one.extent = Extent::of(one.feature.polygons);
      one.span = span_of(one, {});
      candidates.push_back(std::move(one));
    }
    if (!shapeless.empty())
      warnings.push_back(counted(shapeless, "feature has no area, and is left out",
                                 "features have no area, and are left out"));
    if (!buried.empty())
      warnings.push_back(counted(buried, "footprint lies underground, and is left out",
                                 "footprints lie underground, and are left out"));
    return candidates;
  }

  void add_buildings(const std::vector<Candidate>& candidates, Footprints& found) const {
    const double scale = placing.placement.scale;
    io::Words without_height;
    io::Words guessed;
    for (const Candidate& one : candidates) {
      const bool may_inherit = one.outline != nullptr && !one.outline->span.is_guessed;
      const HeightRules::Span span = may_inherit ? span_of(one, one.outline->span.top) : one.span;
      Polygons outline = one.parts.empty()
                             ? one.feature.polygons
                             : io::uncovered(one.feature.polygons, one.parts, scale * narrowest_remainder);
      if (outline.empty() || (is_flat && span.base > 0)) continue;
      if (span.is_guessed) (span.top ? guessed : without_height).push_back(one.label());
      Footprints::One& added = found.all.emplace_back();
      added.building = {one.label(), std::move(outline), scale * span.base, scale * span.top.value_or(0),
                        (one.outline != nullptr ? one.outline : &one)->feature.number};
      if (one.outline != nullptr || !one.parts.empty())
        added.plot = (one.outline != nullptr ? one.outline : &one)->feature.polygons;
      found.extent.include(one.extent);
    }
    require(without_height.empty(), "{}; {}",
            counted(without_height, "footprint in the grid has no height",
                    "footprints in the grid have no height"),
            rules.advice());
    if (!guessed.empty())
      found.warnings.push_back(
          counted(guessed, "footprint takes the default_height", "footprints take the default_height"));
  }

  bool operator==(const FootprintRecipe&) const = default;
};

/// Heights on maps are from the lowest ground along a building's outline.
double level_under(const Polygons& plot, const Terrain& terrain, const std::string& name) {
  const double longest_step = Extent::of(plot).longest_side() / 16;
  double lowest = HUGE_VAL;
  for (const Polygon& polygon : plot) {
    const Ring& ring = polygon.front();
    for (std::size_t n = 0; n < ring.size(); ++n) {
      const MapPoint& a = ring[n];
      const MapPoint& b = ring[(n + 1) % ring.size()];
      const int steps = 1 + static_cast<int>(std::hypot(b[0] - a[0], b[1] - a[1]) / longest_step);
      for (int step = 0; step < steps; ++step) {
        const double share = static_cast<double>(step) / steps;
        const MapPoint place{std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share)};
        lowest = std::min(lowest, terrain.height_at(place).value_or(HUGE_VAL));
      }
    }
  }
  require(std::isfinite(lowest) || !Extent::of(plot).meets(terrain.covered),
          "the terrain does not reach the outline of '{}'", name);
  return lowest;
}

struct TownRecipe {
  std::shared_ptr<const Footprints> footprints;
  Terrain terrain;
  double level;
  Grid grid;

  /// Its heights become the grid's, and it gains a floor that leaves no gap above the ground.
  [[nodiscard]] std::optional<double> stand(Building& building, const Polygons& plot) const {
    if (grid.dimensions < 3) {
      building.top = 1;
      return building.base = -1;
    }
    const bool is_on_terrain = !terrain.tiles.empty();
    const double ground = is_on_terrain ? level_under(plot, terrain, building.name) : level;
    if (!std::isfinite(ground)) return {};  // it lies beside the grid, where the terrain ends
    const bool is_raised = building.base > 0;
    building.base += ground;
    building.top += ground;
    return is_on_terrain && !is_raised ? terrain.lowest - grid.spacing(2) : building.base;
  }

  [[nodiscard]] MadeShape make() const {
    const auto add = [](const Building& building, double floor, std::vector<Triangle>& triangles) {
      for (const Polygon& polygon : building.outline)
        geometry::add_prism(polygon, floor, building.top, triangles);
      require(std::ssize(triangles) <= most_triangles, "the footprints in the grid need over {} triangles",
              most_triangles);
    };
    Buildings buildings;
    std::vector<Triangle> triangles;
    for (auto [building, plot] : footprints->all) {
      const std::optional<double> floor = stand(building, plot.empty() ? building.outline : plot);
      if (!floor) continue;
      add(building, building.floor = *floor, triangles);
      buildings.push_back(std::move(building));
    }
    if (triangles.empty()) return {};
    MadeShape made{.triangles = std::ssize(triangles)};
    made.shape = geometry::closed_mesh_shape(std::move(triangles));
    for (const Building& building : buildings) {
      const auto [lower, upper] = Extent::of(building.outline);
      const auto alone = [&] {
        std::vector<Triangle> own;
        add(building, building.base, own);
        return geometry::closed_mesh_shape(std::move(own));
      };
      if (geometry::is_lost(grid, *made.shape,
                            {{lower[0], lower[1], building.base}, {upper[0], upper[1], building.top}}, alone))
        made.lost.push_back(building.name);
    }
    made.origin.footprints = std::make_shared<const Buildings>(std::move(buildings));
    return made;
  }

  bool operator==(const TownRecipe&) const = default;
};

io::Words name_properties_of(const MapFile& map) {
  const io::Entry name = map.solid["name"];
  if (!name.present()) return {"name", "id", "osm_id", "osm_way_id", "gid", "objectid"};
  const std::string wanted = io::lowercase(name.text());
  if (wanted == map.survey.key && !contains(map.survey.properties, wanted)) return {};
  return {property_named(name, map.survey)};
}

}  // namespace

std::shared_ptr<const Footprints> read_footprints(io::Memo& memo, const MapFile& map, const Grid& grid,
                                                  const io::Words& parameters) {
  const bool is_flat = grid.dimensions < 3;
  const double margin = 2 * std::max(grid.spacing(0), grid.dimensions > 1 ? grid.spacing(1) : 0);
  const FootprintRecipe recipe{.file = map.file,
                               .layer = map.part,
                               .placing = map.placing,
                               .own_extent = map.survey.extent,
                               .rules = HeightRules(map, parameters, is_flat),
                               .name_properties = name_properties_of(map),
                               .near = plan_of(grid).widened(margin),
                               .is_flat = is_flat};
  map.solid.stop_if_faulty();
  return map.solid["file"].blame([&] { return memo.made(recipe).footprints; });
}

MadeShape build_on(io::Memo& memo, const std::shared_ptr<const Footprints>& footprints,
                   const Terrain& terrain, double level, const Grid& grid) {
  return memo.made(TownRecipe{footprints, terrain, level, grid});
}

}  // namespace brink::jobs
