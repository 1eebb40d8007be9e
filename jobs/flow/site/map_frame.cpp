#include "jobs/flow/site/map_frame.hpp"

#include <algorithm>
#include <cmath>

#include "io/geo/features.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using io::SystemKind;

/// National grids stay well within this, and Mercator's maps leave it beyond 5 degrees of latitude.
bool is_about_one(double ratio) {
  return std::abs(ratio - 1) <= 0.01;
}

bool cancels(const Point& offset, const MapPoint& place) {
  return 2 * std::hypot(place[0] + offset[0], place[1] + offset[1]) < std::hypot(place[0], place[1]);
}

struct SurveyRecipe {
  io::Path file;
  bool is_raster;
  std::string part;

  [[nodiscard]] std::pair<io::MapSurvey, double> make() const {
    const io::MapSurvey survey = (is_raster ? io::survey_gis_raster : io::survey_vector_map)(file, part);
    if (io::kind_of_system(survey.system) != SystemKind::projected) return {survey, 1};
    return {survey,
            about_file(file, [&] { return io::metres_per_unit_at(survey.system, survey.extent.middle()); })};
  }
  bool operator==(const SurveyRecipe&) const = default;
};

/// What its coordinates are. A GeoJSON file that names no system claims degrees, though many hold metres.
SystemKind kind_of_coordinates(const MapFile& map) {
  const SystemKind stated = io::kind_of_system(map.survey.system);
  const bool may_be_degrees = map.survey.may_be_degrees();
  if (map.is_lonlat) {
    require(may_be_degrees || !*map.is_lonlat, "its coordinates cannot be longitudes and latitudes");
    if (*map.is_lonlat) return SystemKind::degrees;
    return stated == SystemKind::degrees ? SystemKind::unknown : stated;
  }
  const double span = map.survey.extent.longest_side();
  require(!map.survey.has_unknown_system,
          "GDAL does not know its crs; give 'coordinates: cartesian' if it is in metres, or 'coordinates: "
          "lonlat'");
  if (stated == SystemKind::projected) {
    require(!may_be_degrees || span > 0.5,
            "its crs is not in degrees, but its coordinates look so; give 'coordinates: lonlat' or "
            "'coordinates: cartesian'");
    return stated;
  }
  if (stated == SystemKind::degrees && !io::is_geojson(map.file)) {
    require(may_be_degrees,
            "its crs is in degrees, but its coordinates cannot be; give 'coordinates: cartesian' if they are "
            "metres");
    return stated;
  }
  if (!may_be_degrees || map.is_raster) return SystemKind::unknown;
  require(span <= 0.5 || map.origin,
          "as degrees, its footprints would span {:.0f} km; give 'coordinates: cartesian' if they "
          "are in metres, and 'coordinates: lonlat' if not",
          111 * span);
  return SystemKind::degrees;
}

/// The system of the grid, and how far the grid's coordinates are shifted from it.
struct Frame {
  std::string system;
  std::optional<MapPoint> origin;  ///< if it is a local plane
  MapPoint shift{};

  static Frame plane_at(const MapPoint& origin) {
    return {.system = io::local_plane(origin), .origin = origin};
  }
};

/// One map on its way into a frame.
class MapPlacer {
 public:
  explicit MapPlacer(MapFile& map) : map_(&map), placement_(map.placing.placement) {
    kind_ = blame([&] { return kind_of_coordinates(map); });
    const bool is_as_stated = kind_ == io::kind_of_system(map.survey.system);
    if (kind_ != SystemKind::unknown) system_ = is_as_stated ? map.survey.system : io::world_degrees();
    if (map.origin && kind_ == SystemKind::unknown)
      map.solid["origin"].fail("the map's coordinates have no known place on the globe; 'offset' moves it");
  }

  /// The one that the map asks for by its `origin` or its `offset`.
  [[nodiscard]] std::optional<Frame> own_frame() const {
    if (map_->origin) return Frame::plane_at(*map_->origin);
    if (!has_cancelling_offset() || keeps_its_numbers()) return {};
    const Point& offset = placement_.offset;
    if (is_in_true_metres()) return Frame{.system = system_, .shift = {offset[0], offset[1]}};
    return Frame::plane_at(in_degrees({-offset[0], -offset[1]}));
  }

  /// The one that it offers to all, if it is the first map.
  [[nodiscard]] std::optional<Frame> offered_frame(const std::optional<MapPoint>& first_origin) const {
    if (std::optional<Frame> own = own_frame()) return own;
    if (is_in_true_metres() && placement_.scale == 1) {
      const Point shift = has_cancelling_offset() ? placement_.offset : Point{};
      return Frame{.system = system_, .shift = {shift[0], shift[1]}};
    }
    if (keeps_its_numbers()) return {};
    return Frame::plane_at(first_origin.value_or(in_degrees(map_->survey.extent.lower)));
  }

  void place_in_stated(const io::Entry& crs, const std::string& system) const {
    map_->solid.refuse({"origin"}, "the case's 'crs' already places the map");
    if (kind_ == SystemKind::unknown || map_->is_lonlat == false) return;
    const MapPoint middle =
        blame([&] { return io::Reprojection(system_, system).of(map_->survey.extent.middle()); });
    const double metres = all_finite(middle) ? io::metres_per_unit_at(system, middle) : NAN;
    if (!is_about_one(metres)) {
      crs.fail(
          fmt::format("a unit of this system is {:.4g} m long at {}, and the grid needs true metres; take "
                      "the UTM zone there, or leave the key out",
                      metres, map_->file.filename().string()));
    }
    map_->placing = {system_, system, placement_};
  }

  void place_in_shared(const Frame& shared, const Grid& grid) const {
    const io::Entry& solid = map_->solid;
    const std::optional<Frame> own = own_frame();
    const bool lies_on_grid = is_in_true_metres() && shared.origin && !own &&
                              map_->placing.of({"", ""}, map_->survey.extent).meets(plan_of(grid));
    if (keeps_its_numbers() || lies_on_grid) {
      solid["coordinates"].record("cartesian");
      return;
    }
    const Frame frame = own.value_or(shared);
    MapPlacing& placing = map_->placing = {system_, frame.system, placement_};
    for (int axis = 0; axis < 2; ++axis) {
      const double kept = own && !map_->origin ? 0 : placement_.offset[axis];
      placing.placement.offset[axis] = kept + frame.shift[axis];
    }
    if (kind_ == SystemKind::degrees) {
      solid["coordinates"].record("lonlat");
      if (frame.origin) solid["origin"].record(std::vector(frame.origin->begin(), frame.origin->end()));
    } else if (placing.from == placing.to && placing.placement == placement_) {
      solid["coordinates"].record("cartesian");
    }
  }

  /// Once it has its place.
  void warn_of_units(io::Words& warnings) const {
    const double metres = map_->metres_per_unit;
    if (!map_->placing.from.empty() || is_about_one(metres) || is_about_one(metres / placement_.scale))
      return;
    warnings.push_back(
        fmt::format("{}: a unit of its coordinates is {:.4g} m long, and is taken as {:g}; without "
                    "'coordinates' and 'scale', the map gets its true size",
                    map_->file.string(), metres, placement_.scale));
  }

 private:
  template <class Work>
  [[nodiscard]] std::invoke_result_t<Work> blame(const Work& work) const {
    return map_->solid.blame([&] { return about_file(map_->file, work); });
  }

  [[nodiscard]] bool is_in_true_metres() const {
    return kind_ == SystemKind::projected && is_about_one(map_->metres_per_unit);
  }

  /// With a `scale`, the user has seen to a projection's units.
  [[nodiscard]] bool keeps_its_numbers() const {
    if (kind_ != SystemKind::projected) return kind_ == SystemKind::unknown;
    return !map_->origin && (map_->is_lonlat == false || placement_.scale != 1);
  }

  /// Whether the offset is in the map's own coordinates, and so names the place that becomes x = y = 0.
  [[nodiscard]] bool has_cancelling_offset() const {
    return kind_ == SystemKind::projected && cancels(placement_.offset, map_->survey.extent.middle());
  }

  [[nodiscard]] MapPoint in_degrees(const MapPoint& place) const {
    return blame([&] {
      const MapPoint degrees = io::Reprojection(system_, io::world_degrees()).of(place);
      require(all_finite(degrees), "its coordinates lie outside its crs");
      return degrees;
    });
  }

  MapFile* map_;
  Placement placement_;  ///< as the solid gives it
  SystemKind kind_ = SystemKind::unknown;
  std::string system_;
};

/// An offset that cancels the map's coordinates moves the grid within the system, and any other the map.
MapPoint shift_from_stated(const MapFile& map) {
  const Point& offset = map.placing.placement.offset;
  if (offset == Point{}) return {};
  const MapPoint middle = io::Reprojection(map.placing.from, map.placing.to).of(map.survey.extent.middle());
  return cancels(offset, middle) ? MapPoint{offset[0], offset[1]} : MapPoint{};
}

std::string read_stated_system(const io::Entry& crs) {
  const std::string code = crs.text();
  const io::Projection projection = crs.blame([&] { return io::registered_projection(code); });
  if (!io::is_in_metres(projection.wkt))
    crs.fail(fmt::format("{} is not in metres, as the grid must be; take the UTM zone of the site",
                         projection.name));
  return projection.wkt;
}

}  // namespace

void MapPlacing::apply(const io::Reprojection& reprojection, std::span<MapPoint> places) const {
  reprojection.apply(places);
  for (MapPoint& place : places) {
    for (int axis = 0; axis < 2; ++axis) place[axis] = placement.scale * place[axis] + placement.offset[axis];
  }
}

Extent MapPlacing::of(const io::Reprojection& reprojection, const Extent& extent) const {
  Ring corners = extent.corners();
  apply(reprojection, corners);
  return Extent::of({{corners}});
}

MapFile MapFile::of(io::Memo& memo, const io::Entry& solid, const io::Entry& file, bool is_raster,
                    int dimensions) {
  MapFile map{
      .solid = solid, .is_raster = is_raster, .placing = {.placement = Placement::of(solid, dimensions)}};
  if (const io::Entry part = solid[is_raster ? "variable" : "layer"]; part.present()) map.part = part.text();
  if (solid["coordinates"].present()) map.is_lonlat = solid["coordinates"].word({"lonlat", "cartesian"}) == 0;
  if (solid["height_unit"].present())
    map.height_unit = solid["height_unit"].word({"m", "ft"}) == 0 ? 1 : metres_in_foot;
  if (const io::Entry origin = solid["origin"]; origin.present()) {
    const std::vector<double> degrees = origin.numbers(io::any_number);
    if (degrees.size() != 2 || std::abs(degrees[0]) > 360 || std::abs(degrees[1]) > 90)
      origin.fail("must be [longitude, latitude], in degrees");
    map.origin = {degrees[0], degrees[1]};
  }
  map.file = file.file();
  solid.stop_if_faulty();
  std::tie(map.survey, map.metres_per_unit) =
      file.blame([&] { return memo.made(SurveyRecipe{map.file, is_raster, map.part}); });
  return map;
}

io::GridFrame place_maps(const io::Entry& crs, const Grid& grid, std::span<MapFile> maps,
                         io::Words& warnings) {
  const std::vector<MapPlacer> placers(maps.begin(), maps.end());
  io::GridFrame frame;
  if (crs.present()) {
    frame.system = read_stated_system(crs);
    for (const MapPlacer& placer : placers) placer.place_in_stated(crs, frame.system);
    if (!maps.empty()) frame.shift = shift_from_stated(maps.front());
  } else {
    const auto with_origin =
        std::ranges::find_if(maps, [](const MapFile& map) { return map.origin.has_value(); });
    std::optional<Frame> shared;
    for (auto placer = placers.begin(); placer != placers.end() && !shared; ++placer)
      shared = placer->offered_frame(with_origin != maps.end() ? with_origin->origin : std::nullopt);
    for (const MapPlacer& placer : placers) placer.place_in_shared(shared.value_or(Frame{}), grid);
    const auto lies_in_it = [&](const MapFile& map) { return map.placing.to == shared->system; };
    if (shared && std::ranges::any_of(maps, lies_in_it)) frame = {shared->system, shared->shift};
  }
  for (const MapPlacer& placer : placers) placer.warn_of_units(warnings);
  return frame;
}

}  // namespace brink::jobs
