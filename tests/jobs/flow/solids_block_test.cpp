#include "jobs/flow/site/solids_block.hpp"

#include <fmt/format.h>

#include "errors.hpp"
#include "geometry/solid_cells.hpp"
#include "io/config/job_reader.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

class SolidsBlock : public ::testing::Test {
 protected:
  jobs::CaseSolids read(const std::string& solids) {
    io::JobReader job(io::Document::parse("solids: {" + solids + "}", scratch / "case.yaml"));
    jobs::CaseSolids result = jobs::read_solids(job["solids"], grid);
    resolved = job.resolved();
    return result;
  }

  Index cells(const std::string& solids) {
    return grid.size() - std::ranges::count(geometry::owners_of(grid, read(solids).solids, grid.whole()), 0);
  }

  std::string refusal(const std::string& solids) {
    return error_of([&] { return read(solids); });
  }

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

  Scratch scratch;
  Grid grid{3, {20, 20, 10}, {0, 0, 0}, {20, 20, 10}};
  Tree resolved;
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

TEST_F(SolidsBlock, KeepsAMeshUntilItsFileChanges) {
  write_cube(4);
  const jobs::CaseSolids first = read("a: {file: cube.obj}");
  EXPECT_EQ(first.files, std::vector{scratch / "cube.obj"});
  EXPECT_EQ(read("b: {file: cube.obj}").solids[0].shape, first.solids[0].shape);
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
  EXPECT_THAT(refusal("a: {file: town.geojson, height: top}"),
              HasSubstr(R"(feature 2 ("hall"): it has no value)"));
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

}  // namespace
}  // namespace brink::testing
