#include "io/geo/gdal.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "platform/require.hpp"

namespace brink::io {

namespace {

double degrees_per_unit(OGRSpatialReferenceH system) {
  return gdal().angular_unit(system, nullptr) * 180 / std::numbers::pi;
}

}  // namespace

const Gdal& gdal() {
  static const Gdal routines = [] {
    const Gdal loaded;
    loaded.register_drivers();
    return loaded;
  }();
  return routines;
}

GdalErrors::GdalErrors() : pop_handler_(gdal().pop_error_handler) {
  gdal().push_error_handler(gdal().quiet_error_handler);
  gdal().reset_error();
}

GdalErrors::~GdalErrors() {
  pop_handler_();
}

ReferenceSystem::ReferenceSystem(const std::string& wkt) : handle_(gdal().new_system(wkt.c_str())) {
  if (!handle_) throw std::runtime_error("GDAL cannot read a projection: " + GdalErrors::message());
  gdal().drop_height(handle_.get(), nullptr);
}

ReferenceSystem::ReferenceSystem(int epsg_code) : handle_(gdal().new_system(nullptr)) {
  require(gdal().import_epsg(handle_.get(), epsg_code) == OGRERR_NONE, "GDAL does not know EPSG:{}",
          epsg_code);
  gdal().drop_height(handle_.get(), nullptr);
}

std::string ReferenceSystem::wkt() const {
  char* text = nullptr;
  constexpr std::array<const char*, 2> options{"FORMAT=WKT2",
                                               nullptr};  // the first version lacks some projections
  const bool succeeded = gdal().to_wkt(handle_.get(), &text, options.data()) == OGRERR_NONE;
  std::string copy = succeeded ? text : "";
  gdal().release(text);
  if (!succeeded) throw std::runtime_error("GDAL cannot write a projection: " + GdalErrors::message());
  return copy;
}

bool ReferenceSystem::has_degrees() const {
  return is_geographic() && std::abs(degrees_per_unit(handle_.get()) - 1) < 1e-6;
}

ReferenceSystem::Area ReferenceSystem::area_of_use() const {
  Area area;
  const bool is_stated =
      gdal().area_of_use(handle_.get(), &area.west, &area.south, &area.east, &area.north, nullptr) != 0;
  return is_stated && area.west >= -180 ? area : Area{};  // GDAL gives −1000 for a bound that it lacks
}

std::optional<std::array<double, 2>> ReferenceSystem::in_degrees(std::array<double, 2> east_and_north) const {
  auto& [x, y] = east_and_north;
  const std::unique_ptr<void, Destroy> globe(gdal().geographic_base(handle_.get()));
  for (OGRSpatialReferenceH system : {handle_.get(), globe.get()})
    gdal().set_axis_order(system, OAMS_TRADITIONAL_GIS_ORDER);
  const std::unique_ptr<void, void (*)(void*)> conversion(gdal().new_conversion(handle_.get(), globe.get()),
                                                          gdal().destroy_conversion);
  if (!conversion || gdal().convert(conversion.get(), 1, &x, &y, nullptr) == 0) return {};
  const double scale = degrees_per_unit(globe.get());
  return std::array{scale * x + gdal().prime_meridian(globe.get(), nullptr), scale * y};
}

std::string ReferenceSystem::name() const {
  const char* const name = gdal().system_name(handle_.get());
  return name != nullptr ? name : "an unnamed projection";
}

std::string ReferenceSystem::identifier() const {
  constexpr int equivalent = 70;  // PROJ's confidence where only the names differ
  int count = 0;
  int* confidences = nullptr;
  OGRSpatialReferenceH* const matches = gdal().find_matches(handle_.get(), nullptr, &count, &confidences);
  std::string found;
  if (count > 0 && confidences[0] >= equivalent) {
    const char* const authority = gdal().authority(matches[0], nullptr);
    const char* const code = gdal().code(matches[0], nullptr);
    if (authority != nullptr && code != nullptr) found = fmt::format("{}::{}", authority, code);
  }
  gdal().free_matches(matches);
  gdal().release(confidences);
  return found;
}

bool ReferenceSystem::agrees_with(const ReferenceSystem& other) const {
  constexpr std::array<const char*, 3> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                               "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
  if (gdal().is_same(handle_.get(), other.handle_.get(), options.data()) != 0) return true;
  const std::string own = identifier();
  return !own.empty() && own == other.identifier();
}

}  // namespace brink::io
