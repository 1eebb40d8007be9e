// Fields as other programs write them. They are only thresholded, so the result lists what was read.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <numbers>

#include "errors.hpp"
#include "jobs.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pair;

JobResult thresholded(const std::string& file, const std::string& keys,
                      const std::string& limit = "above: 20") {
  const std::string folder = file.starts_with('/') ? "" : "tests/data/users_files/";
  return Job::from_text(
             fmt::format("observations: {{file: {}{}, {}}}\nregions: {{{}}}", folder, file, keys, limit))
      .regions({.device = Device::cpu});
}

const std::vector<double>& listed(const JobResult& result, const char* column) {
  return result.tables.at("regions").at(column).numbers;
}

/// The sites past the limit, and all that were read.
std::pair<Index, Index> counts_of(const JobResult& result) {
  EXPECT_THAT(result.warnings, IsEmpty());
  return {result.summary["inner_cells"].integer(), std::ssize(listed(result, "mean"))};
}

void expect_span(const JobResult& result, const char* column, double least, double most,
                 double tolerance = 0) {
  EXPECT_NEAR(std::ranges::min(listed(result, column)), least, tolerance) << column;
  EXPECT_NEAR(std::ranges::max(listed(result, column)), most, tolerance) << column;
}

TEST(UsersFields, LackWhatVtkMasksOrHides) {
  EXPECT_THAT(counts_of(thresholded("vtk/valid_point_mask.vti", "variable: p", "below: 100.5")), Pair(6, 30));
  EXPECT_THAT(counts_of(thresholded("vtk/hidden_cells.vti", "variable: p", "below: 100.5")), Pair(6, 42));
}

TEST(UsersFields, AreCutAtADateALabelOrASingleNumber) {
  for (const char* const date : {"2020-01-01", "'2020-01-01'", "2020-01-01T00:00:00Z", "2191"}) {
    const JobResult result =
        thresholded("netcdf/select_date.nc", fmt::format("variable: sst, select: {{time: {}}}", date));
    expect_span(result, "mean", 25, 36);
  }
  EXPECT_THAT(error_of([] {
                return thresholded("netcdf/select_date.nc", "variable: sst, select: {time: 2020-01-02}");
              }),
              HasSubstr("is 2192 days since 2014-01-01, which is not a value of time"));
  for (const char* const cut : {"index: {scenario: 1}", "select: {scenario: high}"}) {
    EXPECT_THAT(
        counts_of(thresholded("netcdf/string_axis.nc", fmt::format("variable: sst, {}", cut), "above: 26")),
        Pair(6, 12));
  }
  EXPECT_NO_THROW(thresholded("netcdf/depth.nc", "variable: v, select: {depth: 1.541375}"));
  EXPECT_THAT(error_of([] { return thresholded("netcdf/member.nc", "variable: v"); }),
              AllOf(HasSubstr("member"), HasSubstr("index")));
}

TEST(UsersFields, LieWhereTheirCoordinatesSay) {
  const JobResult stations = thresholded("netcdf/stations.nc", "variable: sst");
  expect_span(stations, "x", 147.19, 153.87, 0.005);
  expect_span(stations, "y", -21.76, -16.5, 0.005);
  const JobResult rotated = thresholded("netcdf/curvilinear.nc", "variable: sst");
  expect_span(rotated, "x", 148.8, 152, 1e-5);
  expect_span(rotated, "y", -20, -16.9, 1e-5);
  const JobResult radians = thresholded("netcdf/radians.nc", "variable: sst", "above: 26");
  expect_span(radians, "x", 150, 153, 1e-5);
  EXPECT_NEAR(radians.summary["inner_area"].number(), 70'417, 1);
  for (const char* const variable : {"variable: v", "variable: p"})
    EXPECT_GT(std::ranges::max(listed(thresholded("netcdf/staggered.nc", variable), "x")), 400);
  expect_span(thresholded("netcdf/staggered.nc", "variable: v"), "x", 0, 500);
}

TEST(UsersFields, KeepTheirPlacesInASubsetAndCountAMeridianOnce) {
  const JobResult subset = thresholded("netcdf/curvilinear_subset.nc", "variable: sst");
  expect_span(subset, "x", 151, 152.25);
  const JobResult globe =
      thresholded("netcdf/cyclic_months.nc", "variable: t, select: {time: 2000-02}", "above: 0");
  EXPECT_NEAR(globe.summary["inner_area"].number() / (4 * std::numbers::pi * 6371 * 6371), 1, 1e-12);
  EXPECT_THAT(globe.warnings, ElementsAre(HasSubstr("the period that ends then")));
}

TEST(UsersFields, AreUnpackedAsNetcdfsOwnReadersDo) {
  EXPECT_THAT(counts_of(thresholded("netcdf/valid_range.nc", "variable: sst", "above: 18")), Pair(3, 12));
  EXPECT_THAT(counts_of(thresholded("netcdf/int64_fill.nc", "variable: count", "below: 1")), Pair(2, 8));
  const JobResult large = thresholded("netcdf/unsigned_int.nc", "variable: count", "above: 2e9");
  EXPECT_THAT(counts_of(large), Pair(5, 12));
  expect_span(large, "mean", 0, 3.3e9);
}

TEST(UsersFields, AreFoundInGroups) {
  for (const char* const variable : {"variable: ocean/sst", "variable: /ocean/sst", "variable: sst"})
    EXPECT_THAT(counts_of(thresholded("netcdf/group.nc", variable, "above: 26")), Pair(6, 12));
}

TEST(UsersFields, MatchTypedNumbersToTheirOwnPrecision) {
  const char* const window = "variable: v, window: {lower: [-67.98, 10.44], upper: [-67.93, 10.49]}";
  EXPECT_EQ(listed(thresholded("netcdf/window32.nc", window), "x").size(), 36U);
}

TEST(UsersFields, AreCalledDamagedOnlyIfTheyAre) {
  EXPECT_THAT(error_of([] { return thresholded("vtk/cut.vti", "variable: v"); }), HasSubstr("damaged"));
  // A NetCDF library that has the filter reads this file.
  EXPECT_THAT(error_of([] { return thresholded("netcdf/zstd.nc", "variable: v"); }),
              AllOf(Not(HasSubstr("damaged")),
                    ::testing::AnyOf(HasSubstr("Zstandard"), HasSubstr("nothing was thrown"))));

  const Scratch folder;
  const std::string path = folder / "held.nc";
  std::filesystem::copy_file("tests/data/users_files/netcdf/held_open.nc", path);
  const int writer = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(flock(writer, LOCK_EX), 0);
  EXPECT_THAT(error_of([&] { return thresholded(path, "variable: sst"); }),
              AllOf(HasSubstr("another program"), Not(HasSubstr("damaged"))));
  close(writer);
  EXPECT_THAT(counts_of(thresholded(path, "variable: sst", "above: 26")), Pair(6, 12));
}

TEST(UsersFields, InOtherFormatsAreRefusedByName) {
  const Scratch folder;
  for (const auto& [name, format] :
       {std::pair("a.shp", "ESRI shape"), {"a.npy", "NumPy"}, {"a.csv.gz", "unpack"}, {"a.vtu", "VTK"}}) {
    const std::string path = folder.write(name, "1 2\n");
    EXPECT_THAT(error_of([&] { return thresholded(path, "variable: v"); }),
                AllOf(HasSubstr(format), HasSubstr("NetCDF")));
  }
}

TEST(UsersFields, MayDeclareANoDataCode) {
  Field depth = Field::zeros({.dimensions = 1, .cells = {4, 1, 1}}, {.cells = {4, 1, 1}});
  depth.values = {3, -9999, 5, 4};
  Job job = Job::from_text("observations: {file: sea, variable: depth}\nregions: {below: 3.5}");
  job.attach("sea", {{"depth", depth}});
  EXPECT_THAT(job.regions({.device = Device::cpu}).warnings, ElementsAre(HasSubstr("missing: [-9999]")));
  EXPECT_THAT(counts_of(job.set("observations.missing=-9999").regions({.device = Device::cpu})), Pair(1, 3));
}

}  // namespace
}  // namespace brink::testing
