// Fields in map projections, against GDAL's own tools and the globe's geometry.
#include <numbers>

#include "errors.hpp"
#include "io/decoding.hpp"
#include "jobs.hpp"
#include "maps.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr double radians_a_degree = std::numbers::pi / 180;

/// On WGS84, between two parallels and over so many degrees of longitude.
double area_of_zone(double south, double north, double degrees) {
  constexpr double b = 6'356'752.314245;
  constexpr double e = 0.0818191908426;
  const auto from_equator = [&](double latitude) {
    const double s = std::sin(latitude * radians_a_degree);
    return b * b / 2 * (s / (1 - e * e * s * s) + std::atanh(e * s) / e);
  };
  return (from_equator(north) - from_equator(south)) * degrees * radians_a_degree;
}

class Projections : public ::testing::Test {
 protected:
  /// Ten cells by ten, whose values are their columns' numbers. The corners are west, north, east and south.
  void write_map(const std::string& name, const char* system, const char* corners) const {
    std::string text = "ncols 10\nnrows 10\nxllcorner 0\nyllcorner 0\ncellsize 1\n";
    for (int row = 0; row < 10; ++row) text += "0 1 2 3 4 5 6 7 8 9\n";
    folder_.write("plain.asc", text);
    run_tool(folder_, fmt::format("gdal_translate -a_srs {} -a_ullr {} plain.asc {}", system, corners, name));
  }

  [[nodiscard]] Job job_of(const std::string& yaml) const {
    return Job::from_text(yaml, folder_ / "job.yaml");
  }

  [[nodiscard]] std::string gdal_says(const std::string& command) const {
    run_tool(folder_, command);
    return io::read_text(folder_ / "tool.log");
  }

  /// As write_map's field near the middle of a UTM zone, in a unit of so many metres.
  static Dataset dataset_in(const Tree& mapping, const char* unit = "m", double metres = 1,
                            const char* grid_mapping = "crs") {
    const auto axis = [&](const std::string& name, double first) {
      Dataset::Array array{
          .dimensions = {name},
          .shape = {10},
          .attributes = {{"units", unit}, {"standard_name", "projection_" + name + "_coordinate"}}};
      for (int n = 0; n < 10; ++n) array.values.numbers.push_back((first + 10 * n) / metres);
      return array;
    };
    Dataset::Array field{
        .dimensions = {"y", "x"}, .shape = {10, 10}, .attributes = {{"grid_mapping", grid_mapping}}};
    for (int n = 0; n < 100; ++n) field.values.numbers.push_back(n % 10);
    return {.arrays = {{"x", axis("x", 500'005)},
                       {"y", axis("y", 5'000'005)},
                       {"crs", {.values = {.numbers = {0}}, .attributes = mapping}},
                       {"v", field}}};
  }

  static Tree utm_about(double meridian, double false_easting = 500'000) {
    return {{"grid_mapping_name", "transverse_mercator"},
            {"longitude_of_central_meridian", meridian},
            {"scale_factor_at_central_meridian", 0.9996},
            {"false_easting", false_easting},
            {"semi_major_axis", 6'378'137},
            {"inverse_flattening", 298.257223563}};
  }

  static constexpr const char* in_a_zone = "500000 5000100 500100 5000000";
  Scratch folder_;
};

TEST_F(Projections, GiveTrueAreasWhereTheyStretchTheGround) {
  constexpr double radius = 6'378'137;
  const auto latitude_at = [](double y) { return std::atan(std::sinh(y / radius)) / radians_a_degree; };
  const double eastern_half =
      area_of_zone(latitude_at(8'000'000), latitude_at(8'400'000), 500 / radius / radians_a_degree);
  for (const std::string name : {"mercator.tif", "mercator.nc"}) {
    write_map(name, "EPSG:3857", "1200000 8400000 1201000 8000000");
    const JobResult result = job_of("regions: {above: 4.5}\nobservations: {file: " + name + "}").regions();
    EXPECT_NEAR(result.summary["inner_area"].number() / eastern_half, 1, 1e-5) << name;
  }
}

TEST_F(Projections, OfNetcdfMustBeThoseOfTheRestOfTheJob) {
  write_map("zone32.nc", "EPSG:32632", in_a_zone);
  const auto with = [&](const std::string& rest) {
    return job_of("observations: {file: zone32.nc, sample: 60}\nregions: {above: 4.5}").set(rest);
  };
  for (const std::string name : {"other.tif", "other.nc"}) {
    const Job as_sites = with("sites={file: " + name + "}");
    const Job as_covariate = with("covariates={h: {file: " + name + "}}").set("trend=[h]");
    // The last is the same zone on Europe's datum, which lies within a metre.
    for (const char* const same : {"EPSG:32632", "EPSG:25832"}) {
      write_map(name, same, in_a_zone);
      EXPECT_THAT(as_sites.check().warnings, IsEmpty());
    }
    write_map(name, "EPSG:32631", in_a_zone);
    for (const Job& job : {as_sites, as_covariate})
      EXPECT_THAT(error_of([&] { return job.check(); }), AllOf(HasSubstr("31N"), HasSubstr("32N")));
  }
  EXPECT_THAT(with("observations.crs=EPSG:32632").check().warnings, IsEmpty());
  EXPECT_THAT(error_of([&] { return with("observations.crs=EPSG:32631").check(); }),
              AllOf(HasSubstr("31N"), HasSubstr("32N")));
}

TEST_F(Projections, AreKnownFromTheParametersOfCfAloneAndInAnyUnit) {
  write_map("zone31.tif", "EPSG:32631", in_a_zone);
  const auto check = [&](const Dataset& dataset) {
    return job_of("observations: {file: d, sample: 60}\nsites: {file: zone31.tif}\nregions: {above: 4.5}")
        .attach_dataset("d", dataset)
        .check();
  };
  EXPECT_THAT(check(dataset_in(utm_about(3))).warnings, IsEmpty());
  EXPECT_THAT(error_of([&] { return check(dataset_in(utm_about(9))); }),
              HasSubstr("both transverse_mercator and"));
  const Dataset in_km = dataset_in(utm_about(3, 500), "km", 1000);
  EXPECT_THAT(error_of([&] { return check(in_km); }), HasSubstr("in units of 1000 m"));
  const JobResult alone =
      job_of("observations: {file: d}\nregions: {above: 4.5}").attach_dataset("d", in_km).regions();
  EXPECT_NEAR(alone.summary["inner_area"].number(), 0.05 * 0.1, 1e-12);
  EXPECT_THAT(check(dataset_in({{"crs_wkt", "UTM"}})).warnings,
              ElementsAre(HasSubstr("'crs' is not compared")));
}

TEST_F(Projections, ReachGdalThroughNetcdfResults) {
  const auto opened = [&](const char* grid_mapping, const std::string& rest) {
    Job job = job_of("observations: {file: d, sample: 60}\nregions: {above: 4.5, draws: 200}\n" + rest);
    save(job.attach_dataset("d", dataset_in(utm_about(3), "m", 1, grid_mapping)).regions(), folder_ / "out");
    return gdal_says("gdalinfo NETCDF:out/regions.nc:mean");
  };
  const auto lies_in_the_zone =
      AllOf(HasSubstr("Origin = (500000.000"), HasSubstr("3d 0' 0.00\"E, 45d 9'15.76\"N"));
  EXPECT_THAT(opened("crs: x y", ""), lies_in_the_zone);
  EXPECT_THAT(opened("wgs84: lat lon crs: x y", ""), lies_in_the_zone);
  EXPECT_THAT(opened("crs", "sites: {cells: [8, 8], lower: [500000, 5000000], upper: [500100, 5000100]}"),
              AllOf(lies_in_the_zone, HasSubstr("Pixel Size = (12.5")));
}

TEST_F(Projections, LoseTheFilesOwnTransformOnOtherCells) {
  write_map("zone.nc", "EPSG:32631", in_a_zone);
  const auto has_transform = [&](const std::string& change) {
    const Job job = job_of("observations: {file: zone.nc}\nregions: {above: 4.5, draws: 200}").set(change);
    return to_dataset(job.regions()).arrays.at("transverse_mercator").attributes.contains("GeoTransform");
  };
  EXPECT_TRUE(has_transform("observations.sample=60"));
  EXPECT_FALSE(has_transform("observations.window={lower: [500030, 5000030], upper: [500100, 5000100]}"));
  EXPECT_FALSE(has_transform("sites={cells: [8, 8], lower: [500000, 5000000], upper: [500100, 5000100]}"));
}

TEST_F(Projections, InDegreesAreCutAtTheDateLineForGeojson) {
  // The region runs from 179 to 189 degrees east, and a cell straddles the line.
  write_map("pacific.tif", "EPSG:4326", "169 10 189 0");
  Job job = job_of("observations: {file: pacific.tif}\nregions: {above: 4.5}");
  save(job.regions(), folder_ / "out");
  EXPECT_THAT(
      gdal_says("ogrinfo out/regions.geojson -dialect sqlite -sql 'SELECT ST_Area(geometry) AS area, "
                "ST_IsValid(geometry) AS valid, ST_MinX(geometry) AS west, ST_MaxX(geometry) AS east, "
                "ST_Intersects(geometry, MakePoint(-172, 5)) AS covers FROM regions'"),
      AllOf(HasSubstr("area (Real) = 100\n"), HasSubstr("valid (Integer) = 1"),
            HasSubstr("west (Real) = -180\n"), HasSubstr("east (Real) = 180\n"),
            HasSubstr("covers (Integer) = 1")));

  folder_.write("buoys.csv", "lon,lat\n175,5\n185,5\n");
  save(
      job.set("sites={file: buoys.csv}").set("observations.crs=EPSG:4326").set("regions.draws=200").regions(),
      folder_ / "out");
  const Tree points = read_json(folder_ / "out/regions.geojson")["features"];
  EXPECT_EQ(points[0]["geometry"]["coordinates"], Tree::list({175, 5}));
  EXPECT_EQ(points[1]["geometry"]["coordinates"], Tree::list({-175, 5}));
}

}  // namespace
}  // namespace brink::testing
