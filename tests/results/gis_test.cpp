// Rasters from GIS programs, and results for them.
#include <fmt/format.h>

#include "errors.hpp"
#include "io/decoding.hpp"
#include "io/geo/geo.hpp"
#include "jobs.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;

Job on_rasters(const std::string& yaml) {
  return Job::from_text(yaml, "tests/data/users_files/gis/job.yaml");
}

JobResult thresholded(const std::string& observations, double limit = 100) {
  return on_rasters(fmt::format("observations: {{{}}}\nregions: {{above: {}}}", observations, limit))
      .regions({.device = Device::cpu});
}

double elevation_at(double x, double y) {
  return 40 + std::floor((x - 500'000) / 10) / 2 + 10 * std::floor((5'700'080 - y) / 10);
}

/// Stations whose temperature falls with their cell's elevation, but for a little scatter.
Table stations() {
  const Table places = random_points(40, 2, 3);
  const std::vector<double> scatter = normals(40, 4);
  Table table{.names = {"x", "y", "temperature"}};
  for (Index i = 0; i < places.rows(); ++i) {
    const double x = 500'010 + 110 * places.at(i, 0);
    const double y = 5'700'000 + 80 * places.at(i, 1);
    table.values.insert(table.values.end(), {x, y, 20 - elevation_at(x, y) / 10 + 0.01 * scatter[i]});
  }
  return table;
}

TEST(GisRasters, AreReadInPlaceFromEveryFormat) {
  for (const std::string file : {"elevation.tif", "elevation_text.asc", "elevation_binary.flt"}) {
    const JobResult result = thresholded("file: " + file);
    const Columns& cells = result.tables.at("regions");
    ASSERT_EQ(cells.at("mean").numbers.size(), 95U) << file;
    for (int cell = 0; cell < 95; ++cell) {
      ASSERT_EQ(cells.at("mean").numbers[cell],
                elevation_at(cells.at("x").numbers[cell], cells.at("y").numbers[cell]));
    }
    EXPECT_EQ(result.summary["inner_area"], 24 * 100);
  }
}

TEST(GisRasters, HaveNamedBandsWindowsAndDegrees) {
  const JobResult result =
      thresholded("file: sea.tif, variable: sst, window: {lower: [171, -12], upper: [173, -11]}", 24);
  EXPECT_THAT(result.tables.at("regions").at("mean").numbers, ElementsAre(22, 23, 24, 25, 22, 23, 24, 25));
  EXPECT_NEAR(result.summary["inner_area"].number(), 111.195 * 111.195 * 0.9799, 2);  // km² at 11.5°S
  EXPECT_EQ(thresholded("file: sea.tif, variable: 2", 35.65).summary["inner_cells"], 12);
  EXPECT_THAT(error_of([] { return thresholded("file: sea.tif"); }),
              AllOf(HasSubstr("sst"), HasSubstr("salinity")));
}

TEST(GisRasters, GiveSitesAndCovariates) {
  for (const char* const rest :
       {"sites: {file: elevation.tif}",
        "sites: {cells: [11, 8], lower: [500010, 5700000], upper: [500120, 5700080]}"}) {
    const JobResult result = on_rasters(fmt::format(R"(observations: {{file: stations}}
covariates: {{elevation: {{file: elevation_text.asc}}}}
trend: [elevation]
regions: {{above: 12, draws: 400}}
{})",
                                                    rest))
                                 .attach("stations", stations())
                                 .regions({.device = Device::cpu});
    const Columns& sites = result.tables.at("regions");
    ASSERT_GE(sites.at("mean").numbers.size(), 88U);
    for (std::size_t i = 0; i < sites.at("mean").numbers.size(); ++i) {
      const double elevation = elevation_at(sites.at("x").numbers[i], sites.at("y").numbers[i]);
      ASSERT_NEAR(sites.at("mean").numbers[i], 20 - elevation / 10, 0.03);
    }
  }
}

TEST(GisRasters, AreRefusedIfRotatedDamagedOrInUnlikeProjections) {
  EXPECT_THAT(error_of([] { return thresholded("file: rotated.tif"); }), HasSubstr("is rotated"));
  const Scratch folder;
  const std::string whole = io::read_part("tests/data/users_files/gis/sea.tif", 0, 1000);
  for (const io::Path& damaged : {folder.write("short.tif", whole), folder.write("text.tif", "1 2\n")}) {
    EXPECT_THAT(error_of([&] { return thresholded("variable: 1, file: " + damaged.string()); }),
                HasSubstr(damaged.string()));
  }
  const Job mixed = on_rasters(
      "observations: {file: elevation.tif, sample: 30}\nsites: {file: other_zone.tif}\nregions: {above: "
      "100}");
  EXPECT_THAT(error_of([&] { return mixed.check(); }), AllOf(HasSubstr("31N"), HasSubstr("32N")));
}

TEST(GisResults, LieOnTheSitesRasterInItsProjection) {
  const Scratch folder;
  save(thresholded("file: elevation_text.asc"), folder / "out");
  const io::Raster original = io::read_gis_raster("tests/data/users_files/gis/elevation.tif", "");
  const io::Raster mean = io::read_gis_raster(folder / "out/regions.tif", "mean");
  EXPECT_THAT(mean.values, ::testing::Pointwise(::testing::NanSensitiveDoubleEq(), original.values));
  EXPECT_EQ(mean.axes, original.axes);
  EXPECT_THAT(mean.projection.value_or(""), HasSubstr("32631"));

  const Tree outlines = read_json(folder / "out/regions.geojson");
  EXPECT_EQ(outlines["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32631");
  ASSERT_EQ(outlines["features"].size(), 2);
  for (const Tree& feature : outlines["features"].items()) {
    // The two southern rows.
    for (const Tree& corner : feature["geometry"]["coordinates"][0][0].items()) {
      EXPECT_THAT(corner[0].number(), ::testing::AnyOf(500'000, 500'120));
      EXPECT_THAT(corner[1].number(), ::testing::AnyOf(5'700'000, 5'700'020));
    }
  }
}

Job on_stations(const std::string& crs) {
  return on_rasters(fmt::format(R"(observations: {{file: stations, crs: {}}}
sites: {{cells: [12, 8], lower: [500000, 5700000], upper: [500120, 5700080]}}
regions: {{above: 12, draws: 400}})",
                                crs))
      .attach("stations", stations());
}

/// By the shoelace formula. A hole runs the other way round.
double area_of(const Tree& polygons) {
  double total = 0;
  for (const Tree& polygon : polygons.items()) {
    double twice = 0;
    for (const Tree& ring : polygon.items()) {
      for (Index n = 1; n < ring.size(); ++n)
        twice +=
            ring[n - 1][0].number() * ring[n][1].number() - ring[n][0].number() * ring[n - 1][1].number();
    }
    total += std::abs(twice) / 2;
  }
  return total;
}

TEST(GisResults, OfATableAreInItsStatedSystem) {
  const Scratch folder;
  for (const char* const crs : {"EPSG:32631", "epsg:32631", "32631"}) {
    const JobResult result = on_stations(crs).regions();
    save(result, folder / "out");
    const Tree outlines = read_json(folder / "out/regions.geojson");
    EXPECT_EQ(outlines["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32631");
    ASSERT_GT(result.summary["inner_cells"].integer(), 0);
    EXPECT_THAT(to_text(result),
                HasSubstr(fmt::format("surely over {} m²", 100 * result.summary["inner_cells"].integer())));
    for (const Tree& feature : outlines["features"].items()) {
      EXPECT_EQ(area_of(feature["geometry"]["coordinates"]),
                100 * result.summary[feature["properties"]["region"].text() + "_cells"].number());
    }
    EXPECT_THAT(io::read_gis_raster(folder / "out/regions.tif", "mean").projection.value_or(""),
                HasSubstr("32631"));
  }
}

// Zone 31's middle meridian is 3°E, and 5,700 km along it, scaled by 0.9996, is 51.451°N.
TEST(GisResults, SayWhereOnEarthTheyLie) {
  const JobResult result = on_stations("EPSG:32631").regions();
  const auto sentence =
      ::testing::ContainsRegex("In WGS 84 / UTM zone 31N, the observations lie around 51.45[12]°N, 3.001°E");
  EXPECT_THAT(to_text(result), sentence);
  EXPECT_THAT(to_html(result), sentence);
}

TEST(GisResults, KeepASystemThatOnlyNewerTextCanDescribe) {
  const Scratch folder;
  save(on_stations("EPSG:8857").regions(), folder / "out");
  EXPECT_EQ(read_json(folder / "out/regions.geojson")["crs"]["properties"]["name"],
            "urn:ogc:def:crs:EPSG::8857");
  EXPECT_THAT(io::read_gis_raster(folder / "out/regions.tif", "mean").projection.value_or(""),
              HasSubstr("Equal Earth"));
  save(on_stations("EPSG:32631").regions(), folder / "out");
  EXPECT_FALSE(exists(folder / "out/regions.tif.aux.xml"));
}

TEST(GisResults, AtScatteredSitesArePointsAndInDegreesAreOnTheGlobe) {
  const Scratch folder;
  const JobResult result =
      on_wells(regions_of_wells).set("observations.crs=EPSG:4326").set("sites={file: wells.csv}").regions();
  EXPECT_EQ(result.summary["settings"]["coordinates"], "lonlat");
  save(result, folder / "out");
  const Tree points = read_json(folder / "out/regions.geojson");
  EXPECT_EQ(points["crs"]["properties"]["name"], "urn:ogc:def:crs:OGC:1.3:CRS84");
  const Table places = wells();
  ASSERT_EQ(points["features"].size(), places.rows());
  for (Index site = 0; site < places.rows(); ++site) {
    const Tree& feature = points["features"][site];
    EXPECT_EQ(feature["geometry"]["coordinates"], Tree::list({places.at(site, 0), places.at(site, 1)}));
    EXPECT_EQ(feature["properties"]["inner"].number(), result.tables.at("regions").at("inner").numbers[site]);
  }
}

TEST(GisResults, RefuseASystemThatTheDataCannotBeIn) {
  const std::vector<std::pair<Job, const char*>> faults{
      {on_stations("UTM 31N"), "is not an EPSG code"},
      {on_stations("EPSG:99999"), "does not know EPSG:99999"},
      {on_stations("EPSG:4978"), "is neither a map projection"},
      {on_stations("EPSG:4326"), "give the map projection's code"},
      {on_stations("EPSG:32631").set("observations.inputs=[y, x]"), "east and then north"},
      {on_stations("EPSG:32631").set("coordinates=lonlat"), "seem to be degrees"},
      {on_stations("EPSG:32632").set("sites={file: elevation.tif}"), "31N"},
      {on_stations("EPSG:32632").set("trend=[h]").set("covariates={h: {file: elevation.tif}}"), "31N"}};
  for (const auto& fault : faults)
    EXPECT_THAT(error_of([&] { return fault.first.check(); }), HasSubstr(fault.second));
}

}  // namespace
}  // namespace brink::testing
