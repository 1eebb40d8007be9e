#include "brink/job.hpp"
#include "solids_reading.hpp"

namespace brink::testing {
namespace {

class SolidsBlock : public SolidsReading {
 protected:
  void write_cube(double side) const {
    scratch.write(
        "cube.obj",
        fmt::format("v 0 0 0\nv {0} 0 0\nv {0} {0} 0\nv 0 {0} 0\nv 0 0 {0}\nv {0} 0 {0}\nv {0} {0} {0}\n"
                    "v 0 {0} {0}\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 7 8\n",
                    side));
  }

  void write_map(const std::string& properties, const std::string& rings) const {
    scratch.write("town.geojson", R"({"type": "FeatureCollection", "features": [
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": [0, 0]}},
        {"type": "Feature", "properties": {)" +
                                      properties +
                                      R"(}, "geometry": {"type": "MultiPolygon", "coordinates": [[)" + rings +
                                      "]]}}]}");
  }
};

TEST_F(SolidsBlock, ReadsShapesAndRefusesFaultyOnes) {
  EXPECT_EQ(cells(""), 0);
  EXPECT_EQ(cells("a: {box: {lower: [1, 1, 0], upper: [2*2, 3, 2]}}, b: {sphere: {centre: [9, 9, 5], radius: "
                  "1}}, c: {where: x > 19}"),
            12 + 8 + 200);
  EXPECT_THAT(refusal("a: {where: x > t}"), HasSubstr("cannot use t"));
  EXPECT_THAT(refusal("a: {where: sqrt(x - 5)}"), HasSubstr("'a' is not a number at (0.5, 0.5, 0.5)"));
  EXPECT_THAT(refusal("a: {where: x > 5, scale: 2}"), HasSubstr("only to a solid from a file"));
  EXPECT_THAT(refusal("a: {where: x > -1}"), HasSubstr("fills the whole grid"));
  EXPECT_THAT(refusal("a: {where: x > 5}, b: {where: x < 6}"), HasSubstr("together"));
  EXPECT_THAT(refusal("a: {box: {lower: [3, 1, 0], upper: [2, 3, 2]}}"), HasSubstr("above its upper"));
  EXPECT_THAT(refusal("tank: {sphere: {centre: [30, 9, 5], radius: 1}}"),
              AllOf(HasSubstr("solids.tank"),
                    HasSubstr("[29, 8, 4] to [31, 10, 6], and the grid [0, 0, 0] to [20, 20, 10]")));
}

TEST_F(SolidsBlock, NoticesAMeshInMillimetres) {
  write_cube(4000);
  EXPECT_EQ(cells("a: {file: cube.obj, scale: 0.001, offset: [2, 2, 0]}"), 64);
  for (const char* offset : {"0", "10", "100"})
    EXPECT_THAT(refusal(fmt::format("a: {{file: cube.obj, offset: [{}, 0, 0]}}", offset)),
                HasSubstr("scale: 0.001"));
  EXPECT_EQ(read("a: {file: cube.obj, scale: 1, offset: [10, 0, 0]}").warnings.size(), 1);
  EXPECT_THAT(refusal("a: {file: cube.obj, scale: 1e-6}"), HasSubstr("smaller than a cell"));
}

TEST_F(SolidsBlock, ReadsAMeshAgainWhenItsFileChanges) {
  write_cube(4);
  const jobs::CaseSolids first = read("a: {file: cube.obj}");
  EXPECT_EQ(first.files, std::vector{scratch / "cube.obj"});
  write_cube(5.25);
  EXPECT_EQ(cells("a: {file: cube.obj}"), 125);
}

TEST_F(SolidsBlock, ProjectsFootprints) {
  // 7.9 m east by 11.1 m north
  write_map(R"("name": "hall", "h": "3 m")",
            "[[7, 45], [7.0001, 45], [7.0001, 45.0001], [7, 45.0001], [7, 45]]");
  EXPECT_EQ(cells("a: {file: town.geojson, height: h}"), 8 * 11 * 3);
  EXPECT_EQ(resolved["solids"]["a"]["origin"][1].number(), 45);
  EXPECT_EQ(cells("a: {file: town.geojson, height: 2, origin: [7.00005, 45]}"), 4 * 11 * 2);
  EXPECT_THAT(read("a: {file: town.geojson, height: h}").warnings.at(0), HasSubstr("feature 1"));
  EXPECT_THAT(refusal("a: {file: town.geojson, height: top}"), HasSubstr("the map has no property 'top'"));
}

TEST_F(SolidsBlock, AsksWhetherSmallCoordinatesAreMetres) {
  write_map("", "[[2, 2], [12, 2], [12, 12], [2, 12], [2, 2]], [[4, 4], [8, 4], [8, 8], [4, 8], [4, 4]]");
  EXPECT_THAT(refusal("a: {file: town.geojson, height: 2}"), HasSubstr("coordinates: cartesian"));
  EXPECT_EQ(cells("a: {file: town.geojson, height: 2.4, coordinates: cartesian}"), 2 * 84);
  grid = {2, {20, 20, 1}, {0, 0, 0}, {20, 20, 1}};
  EXPECT_EQ(cells("a: {file: town.geojson, coordinates: cartesian}"), 84);
  write_map("", "[[500002, 5400002], [500012, 5400002], [500012, 5400005], [500002, 5400005]]");
  EXPECT_EQ(cells("a: {file: town.geojson, height: h, offset: [-500000, -5400000]}"), 30);
}

TEST_F(SolidsBlock, TurnsAMeshUpright) {
  scratch.write("wedge.obj", "v 0 0 0\nv 2 0 0\nv 0 6 0\nv 0 0 4\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n");
  const auto bounds = [&](const char* up) {
    return read(fmt::format("a: {{file: wedge.obj, up: {}, offset: [10, 10, 0]}}", up))
        .solids[0]
        .shape->bounds();
  };
  EXPECT_EQ(bounds("y").lower, (Point{10, 6, 0}));
  EXPECT_EQ(bounds("y").upper, (Point{12, 10, 6}));
  EXPECT_EQ(bounds("x").upper, (Point{10, 16, 2}));
  EXPECT_THAT(refusal("a: {where: x > 5, up: y}"), HasSubstr("only to a mesh"));
}

TEST(SolidsThatAreNotEnabled, AreLeftOutOfARunAndBearNothingInAStudy) {
  Job job = Job::from_text(R"(parameters: {built: 0}
ambient: {rho: 1.4, p: 1}
grid: {cells: [32], lower: [0], upper: [1]}
boundaries: wall
solids:
  wall: {box: {lower: [0.5], upper: [0.5625]}, enabled: built > 0.5}
  house: {box: {lower: [0.875], upper: [1]}, enabled: true}
  plan: {box: {lower: [5], upper: [6]}, enabled: false}
initial: {p: "x < 0.2 ? 2 : 1"}
time: {end: 0.7}
study:
  uncertain: {built: {uniform: {lower: 0, upper: 1}}}
  runs: 12
  validation_runs: 0
  grid_error: false
  quantity: peak_overpressure
  regions: {above: 0.1, draws: 200}
  scalars: {house: solids.house.cells, wall: solids.wall.cells}
)");
  const JobOptions on_cpu{.device = Device::cpu};
  const Tree open = job.run(on_cpu).summary["solids"];
  EXPECT_EQ(open.keys(), io::Words{"house"});
  EXPECT_GT(open["house"]["peak_force"].number(), 0.1);
  const Tree scalars = job.study(on_cpu).summary["scalars"];
  EXPECT_NEAR(scalars["house"]["mean"].number(), 4, 1e-6);
  EXPECT_NEAR(scalars["wall"]["mean"].number(), 1, 0.3);
  EXPECT_LT(job.set("parameters.built=1").run(on_cpu).summary["solids"]["house"]["peak_force"].number(),
            1e-9);
}

TEST_F(SolidsBlock, TakesAsManyAsTheManualSays) {
  grid = {2, {512, 512, 1}, {0, 0, 0}, {512, 512, 1}};
  std::string solids;
  for (int n = 0; n < 65'535; ++n) {
    solids += fmt::format("\n  s{}: {{box: {{lower: [{}, {}], upper: [{}, {}]}}}},", n, n % 256 * 2,
                          n / 256 * 2, n % 256 * 2 + 1, n / 256 * 2 + 1);
  }
  EXPECT_EQ(cells(solids), 65'535);
  EXPECT_EQ(resolved["solids"]["s65534"]["box"]["upper"][0], 509);
  EXPECT_THAT(refusal(solids + "more: {where: x > 1}"), HasSubstr("there may be 65535"));
}

}  // namespace
}  // namespace brink::testing
