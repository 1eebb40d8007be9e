#include "io/geo/gdal.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <utility>

#include "platform/require.hpp"

namespace brink::io {

namespace {

thread_local GdalScope* innermost_scope = nullptr;

/// GDAL's own file systems bypass a fetcher. Given a proxy of an unknown kind, they fail without connecting.
constexpr std::array proxy_options{"GDAL_HTTP_PROXY", "GDAL_HTTPS_PROXY"};
constexpr const char* unusable_proxy = "offline://offline";

double degrees_per_unit(OGRSpatialReferenceH system) {
  return gdal().angular_unit(system, nullptr) * 180 / std::numbers::pi;
}

}  // namespace

std::vector<std::string> gdal_files() {
  if (const char* const named = std::getenv("BRINK_GDAL")) return {named};
  // The number was 26 in release 3.0, and rises by one with each.
  std::vector<std::string> files;
  for (int number = 50; number >= 26; --number) files.push_back(fmt::format("libgdal.so.{}", number));
  files.emplace_back("libgdal.so");
  return files;
}

const Gdal& gdal() {
  static const Gdal routines = [] {
    const Gdal loaded;
    loaded.register_drivers();
    return loaded;
  }();
  return routines;
}

GdalScope::GdalScope() : routines_(&gdal()), outer_(std::exchange(innermost_scope, this)) {
  routines_->push_error_handler([](CPLErr kind, CPLErrorNum /*number*/, const char* message) {
    if (kind >= CE_Failure && !has_failed()) innermost_scope->failure_ = message;
    if (std::string_view(message).find(unusable_proxy) != std::string_view::npos)
      innermost_scope->was_kept_offline_ = true;
  });
  if (outer_ != nullptr) return;
  for (const char* const option : proxy_options) routines_->set_option(option, unusable_proxy);
  if (routines_->allow_grid_downloads != nullptr) routines_->allow_grid_downloads(0);
  if (routines_->push_fetcher == nullptr) return;
  routines_->push_fetcher(
      [](const char* /*url*/, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*, void*) {
        innermost_scope->was_kept_offline_ = true;
        auto* const refusal = static_cast<CPLHTTPResult*>(gdal().allocate_zeros(1, sizeof(CPLHTTPResult)));
        refusal->nStatus = 1;
        return refusal;
      },
      nullptr);
}

GdalScope::~GdalScope() {
  routines_->pop_error_handler();
  innermost_scope = outer_;
  if (outer_ != nullptr) return;
  for (const char* const option : proxy_options) routines_->set_option(option, nullptr);
  if (routines_->pop_fetcher != nullptr) routines_->pop_fetcher();
}

const std::string& GdalScope::message() {
  return innermost_scope->failure_;
}

void GdalScope::forget_failures() {
  innermost_scope->failure_.clear();
}

bool GdalScope::was_kept_offline() {
  return innermost_scope->was_kept_offline_;
}

std::string wkt_of(OGRSpatialReferenceH system) {
  char* text = nullptr;
  constexpr std::array<const char*, 2> options{"FORMAT=WKT2",
                                               nullptr};  // the first version lacks some projections
  const bool succeeded = gdal().to_wkt(system, &text, options.data()) == OGRERR_NONE;
  std::string copy = succeeded ? text : "";
  gdal().release(text);
  if (!succeeded) throw std::runtime_error("GDAL cannot write a projection: " + GdalScope::message());
  return copy;
}

ReferenceSystem::ReferenceSystem(const std::string& text)
    : handle_(gdal().new_system(text.starts_with('+') ? nullptr : text.c_str())) {
  if (!handle_ || (text.starts_with('+') && gdal().import_proj(handle_.get(), text.c_str()) != OGRERR_NONE))
    throw std::runtime_error("GDAL cannot read a projection: " + GdalScope::message());
  flatten();
}

ReferenceSystem::ReferenceSystem(int epsg_code) : handle_(gdal().new_system(nullptr)) {
  require(gdal().import_epsg(handle_.get(), epsg_code) == OGRERR_NONE, "GDAL does not know EPSG:{}",
          epsg_code);
  flatten();
}

ReferenceSystem::ReferenceSystem(double longitude, double latitude) : handle_(gdal().new_system(nullptr)) {
  const std::string plane = fmt::format("+proj=tmerc +lon_0={} +lat_0={} +k=1 +datum=WGS84 +units=m",
                                        std::remainder(longitude, 360), latitude);
  require(gdal().import_proj(handle_.get(), plane.c_str()) == OGRERR_NONE,
          "GDAL cannot lay a plane at longitude {} and latitude {}", longitude, latitude);
  flatten();
}

void ReferenceSystem::flatten() {
  if (gdal().drop_height != nullptr) gdal().drop_height(handle_.get(), nullptr);
  gdal().set_axis_order(handle_.get(), OAMS_TRADITIONAL_GIS_ORDER);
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

std::vector<MapPoint> ReferenceSystem::in_degrees(std::vector<MapPoint> places) const {
  const std::unique_ptr<void, Destroy> globe(gdal().geographic_base(handle_.get()));
  gdal().set_axis_order(globe.get(), OAMS_TRADITIONAL_GIS_ORDER);
  const std::unique_ptr<void, void (*)(void*)> conversion(gdal().new_conversion(handle_.get(), globe.get()),
                                                          gdal().destroy_conversion);
  const double scale = degrees_per_unit(globe.get());
  const double meridian = gdal().prime_meridian(globe.get(), nullptr);
  for (MapPoint& place : places) {
    auto& [x, y] = place;
    const bool exists = conversion && gdal().convert(conversion.get(), 1, &x, &y, nullptr) != 0;
    place = exists ? MapPoint{scale * x + meridian, scale * y} : MapPoint{NAN, NAN};
  }
  return places;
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
