#include <fmt/format.h>

#include <algorithm>

#include "errors.hpp"
#include "jobs.hpp"
#include "maps.hpp"

namespace brink::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Samples over a square, with a row of four sites across its middle.
Job across(const Scratch& folder, const MapPoint& corner, double size) {
  Table samples = wells();
  for (Index row = 0; row < samples.rows(); ++row) {
    for (int axis = 0; axis < 2; ++axis) samples.at(row, axis) = corner[axis] + size * samples.at(row, axis);
  }
  return Job::from_text(fmt::format(R"(observations: {{file: samples}}
sites: {{cells: [4, 1], lower: [{}, {}], upper: [{}, {}]}}
covariance: {{model: exponential, variance: 1, range: 100, noise_variance: 0.01}}
regions: {{above: 1, draws: 200}})",
                                    corner[0], corner[1], corner[0] + size, corner[1] + size),
                        folder / "job.yaml")
      .attach("samples", samples);
}

std::vector<double> eastings(const Job& job) {
  return job.regions().tables.at("regions").at("x").numbers;
}

TEST(SiteBounds, KeepThoseInAnyPolygonOfAMap) {
  const Scratch folder;
  folder.write("plots.geojson", geojson({rectangle({0, 0}, {400, 1000}), rectangle({100, 0}, {200, 600}),
                                         rectangle({800, 400}, {900, 600})}));
  Job job = across(folder, {0, 0}, 1000).set("sites.inside=plots.geojson");
  EXPECT_THAT(eastings(job), ElementsAre(125, 375, 875));
  EXPECT_THAT(eastings(job.set("sites.where=x > 200")), ElementsAre(375, 875));
}

// The central meridian of UTM's zone 31, at 3°E, has an easting of 500,000 m.
TEST(SiteBounds, TakeAMapInAnotherSystem) {
  const Scratch folder;
  folder.write("west.geojson", geojson({rectangle({2, 40}, {3, 60})}));
  Job job = across(folder, {499'500, 5'700'000}, 1000).set("sites.inside=west.geojson");
  EXPECT_THAT(error_of([&] { return job.regions(); }),
              AllOf(HasSubstr("span [2, 40] to [3, 60]"), HasSubstr("observations.crs")));
  job.set("observations.crs=EPSG:32631");
  EXPECT_THAT(eastings(job), ElementsAre(499'625, 499'875));

  // GeoJSON in metres that names no system is taken as it is.
  folder.write("east.geojson", geojson({rectangle({500'200, 5'700'000}, {501'000, 5'701'000})}));
  EXPECT_THAT(eastings(job.set("sites.inside=east.geojson")), ElementsAre(500'375));

  run_tool(folder,
           "ogr2ogr -nln west both.gpkg west.geojson && "
           "ogr2ogr -update -nln east -a_srs EPSG:32631 both.gpkg east.geojson");
  EXPECT_THAT(error_of([&] { return job.set("sites.inside=both.gpkg").check(); }),
              HasSubstr("'layer' must name"));
  EXPECT_THAT(eastings(job.set("sites.inside={file: both.gpkg, layer: east}")), ElementsAre(500'375));
}

TEST(SiteBounds, GiveAGridIfTheJobHasNone) {
  const Scratch folder;
  folder.write(
      "plot.geojson",
      geojson({footprint({{499'600, 5'700'100}, {500'400, 5'700'100}, {499'600, 5'700'700}})}, "EPSG:32631"));
  run_tool(folder, "ogr2ogr -t_srs EPSG:4326 degrees.gpkg plot.geojson");
  Job job =
      across(folder, {499'500, 5'700'000}, 1000).set("sites={inside: degrees.gpkg}").set("regions.above=9");
  EXPECT_THAT(error_of([&] { return job.check(); }),
              AllOf(HasSubstr("none of the data"), HasSubstr("observations.crs")));
  const JobResult result = job.set("observations.crs=EPSG:32631").regions();
  const std::vector<double> east = result.tables.at("regions").at("x").numbers;
  EXPECT_NEAR(5 * 5 * static_cast<double>(east.size()), 800.0 * 600 / 2, 500);
  EXPECT_EQ(east.front(), 499'602.5);
  EXPECT_EQ(eastings(Job(job).set("sites", result.summary["settings"]["sites"])), east);
  EXPECT_THAT(eastings(job.set("sites={inside: plot.geojson, cells: [4, 1]}")),
              ElementsAre(499'700, 499'900));
}

TEST(SiteBounds, TakeLongitudesThatDifferByATurn) {
  const Scratch folder;
  folder.write("gulf.geojson", geojson({rectangle({-88, 20}, {-80, 30})}));
  EXPECT_THAT(
      eastings(across(folder, {270, 22}, 4).set("coordinates=lonlat").set("sites.inside=gulf.geojson")),
      ElementsAre(272.5, 273.5));
}

// At 60°N, a degree of longitude has 55.6 km.
TEST(SiteBounds, MeasureKilometresOnTheGlobe) {
  const Scratch folder;
  Job job = across(folder, {-0.005, 59.995}, 0.01);
  job.set("coordinates=lonlat").set("sites={cells: [4, 1], lower: [0, 59], upper: [4, 61], within: 90}");
  EXPECT_THAT(eastings(job), ElementsAre(0.5, 1.5));
}

TEST(SiteBounds, RefuseWhatBoundsNothing) {
  const Scratch folder;
  folder.write("corners.csv", "x,y\n0,0\n1,0\n1,1\n");
  EXPECT_THAT(error_of([&] { return across(folder, {0, 0}, 1).set("sites.inside=corners.csv").check(); }),
              HasSubstr("a map of polygons"));
  folder.write("all.geojson", geojson({rectangle({0, 0}, {1, 1})}));
  EXPECT_THAT(error_of([&] {
                return across(folder, {0, 0}, 1)
                    .set("sites.inside=all.geojson")
                    .set("observations.inputs=[y, x]")
                    .check();
              }),
              HasSubstr("east and then north"));
  EXPECT_THAT(error_of([] { return Job::from_text(small_experiment).set("sites.within=1").check(); }),
              HasSubstr("no data for a site to be near"));
}

TEST(SiteBounds, ApplyToAnEmulatorToo) {
  const Scratch folder;
  folder.write("half.geojson", geojson({rectangle({0, 0}, {0.5, 1})}));
  const JobResult result =
      on_wells(emulator_of_wells).set("sites.inside", (folder / "half.geojson").string()).emulate();
  EXPECT_EQ(result.summary["sites"], 15);
  EXPECT_THAT(result.warnings, IsEmpty());
}

}  // namespace
}  // namespace brink::testing
