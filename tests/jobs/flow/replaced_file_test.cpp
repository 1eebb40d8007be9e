#include "jobs.hpp"
#include "maps.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

TEST(ReplacedFile, GivesTheSameJobItsNewShapeThoughItsSizeAndTimeAreTheSame) {
  const Scratch scratch;
  const io::Path path = scratch.write("a.geojson", "");
  const auto modified = last_write_time(path);
  const Job job = Job::from_file(scratch.write("case.yaml", R"(
grid: {cells: [10, 10], lower: [0, 0], upper: [10, 10]}
boundaries: wall
ambient: {rho: 1, p: 1}
solids: {a: {file: a.geojson, coordinates: cartesian}}
time: {end: 0}
)"));
  for (const double east : {4, 7}) {
    scratch.write("a.geojson", geojson({rectangle({2, 2}, {east, 5})}));
    last_write_time(path, modified);
    EXPECT_EQ(job.run().summary["solids"]["a"]["cells"].number(), (east - 2) * 3);
  }
}

}  // namespace
}  // namespace brink::testing
