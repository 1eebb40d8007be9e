#include <thread>

#include "maps.hpp"
#include "solids_reading.hpp"

namespace brink::testing {
namespace {

using ReplacedFile = SolidsReading;

TEST_F(ReplacedFile, GivesItsNewShapeThoughItsSizeAndTimeAreTheSame) {
  const io::Path path = scratch.write("a.geojson", "");
  const auto modified = last_write_time(path) - std::chrono::hours(1);
  // A file that changed a moment ago is told by its contents, and an older one by the time of that change.
  for (const int wait : {0, 3}) {
    for (const double east : {4, 7}) {
      scratch.write("a.geojson", geojson({rectangle({2, 2}, {east, 5})}));
      last_write_time(path, modified);
      std::this_thread::sleep_for(std::chrono::seconds(wait));
      EXPECT_EQ(cells("a: {file: a.geojson, coordinates: cartesian, height: 2}"), (east - 2) * 3 * 2);
    }
  }
}

}  // namespace
}  // namespace brink::testing
