#include "io/netcdf/reader.hpp"

#include <netcdf.h>

#include <numeric>

#include "errors.hpp"
#include "io/netcdf/units.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsNan;

io::Raster read_salt(const io::Path& path, const io::Slice& slice, const io::Window& window = {},
                     const char* variable = "salt") {
  return io::read_netcdf(path, variable, slice, window,
                         [](const std::string& warning) { ADD_FAILURE() << warning; });
}

io::Slice at_time(const char* text, std::optional<double> number = {}) {
  return {.select = {{"time", {.text = text, .number = number}}}};
}

/// salt(time, lon, lat), packed, with latitudes descending and longitudes across the date line. The value is
/// 35 + time/10 + lon's position/100 + lat's position/1000, and the very last is missing.
io::Path write_ocean(const Scratch& folder, int format) {
  const io::Path path = folder / "ocean.nc";
  int file = 0;
  int salt = 0;
  std::array<int, 3> axes{};
  std::array<int, 3> variables{};
  const std::array names{"time", "xlon", "ylat"};
  const std::array<std::string, 3> units{"hours since 2000-01-01", "degrees_east", "degrees_north"};
  const std::array<std::vector<double>, 3> coordinates{{{0, 6}, {179, 180, -179}, {11, 10}}};
  nc_create(path.c_str(), format, &file);
  for (int d = 0; d < 3; ++d) {
    nc_def_dim(file, names[d], coordinates[d].size(), &axes[d]);
    nc_def_var(file, names[d], NC_FLOAT, 1, &axes[d], &variables[d]);
    nc_put_att_text(file, variables[d], "units", units[d].size(), units[d].c_str());
  }
  nc_def_var(file, "salt", NC_SHORT, 3, axes.data(), &salt);
  nc_put_att_double(file, salt, "scale_factor", NC_FLOAT, 1, std::array{0.001}.data());
  nc_put_att_double(file, salt, "add_offset", NC_FLOAT, 1, std::array{20.0}.data());
  nc_put_att_int(file, salt, "_FillValue", NC_SHORT, 1, std::array{-30000}.data());
  nc_enddef(file);
  for (int d = 0; d < 3; ++d) nc_put_var_double(file, variables[d], coordinates[d].data());
  nc_put_var_int(
      file, salt,
      std::array{15000, 15001, 15010, 15011, 15020, 15021, 15100, 15101, 15110, 15111, 15120, -30000}.data());
  EXPECT_EQ(nc_close(file), NC_NOERR);
  return path;
}

TEST(Netcdf, UnpacksExactlyAndPutsTheAxesInOrder) {
  for (const int format : {NC_CLOBBER, NC_64BIT_OFFSET, NC_NETCDF4}) {
    const Scratch folder;
    const io::Raster field = read_salt(write_ocean(folder, format), at_time("6", 6));
    EXPECT_TRUE(field.in_degrees);
    EXPECT_EQ(
        field.grid,
        (Grid{.dimensions = 2, .cells = {3, 2, 1}, .lower = {178.5, 9.5, 0}, .upper = {181.5, 11.5, 1}}));
    EXPECT_THAT(field.values, ElementsAre(35.101, 35.111, IsNan(), 35.1, 35.11, 35.12));
    EXPECT_TRUE(field.is_masked_at(std::array{-178.7, 10.4}));
    EXPECT_FALSE(field.is_masked_at(std::array{-178.7, 10.6}));
    const io::Raster window =
        read_salt(folder / "ocean.nc", at_time("2000-01-01 06:00"), {{-180, 11}, {-170, 11}});
    EXPECT_THAT(window.axes[0], ElementsAre(-180, -179));
    EXPECT_THAT(window.values, ElementsAre(35.11, 35.12));
  }
}

TEST(Netcdf, ComplaintsListWhatTheFileHas) {
  const Scratch folder;
  const io::Path path = write_ocean(folder, NC_CLOBBER);
  const auto complaint = [&](const char* variable, const io::Slice& slice) {
    return error_of([&] { return read_salt(path, slice, {}, variable); });
  };
  EXPECT_THAT(complaint("sal", {}), HasSubstr("time, xlon, ylat, salt"));
  EXPECT_THAT(complaint("salt", {}), HasSubstr("time (2 entries, 0 to 6)"));
  EXPECT_THAT(complaint("salt", {.index = {{"time", 2}}}), HasSubstr("past the end"));
  EXPECT_THAT(complaint("salt", {.index = {{"tim", 0}}}), HasSubstr("did you mean 'time'"));
  EXPECT_THAT(complaint("salt", at_time("5", 5)), HasSubstr("the nearest is 6"));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 2);
  EXPECT_THAT(complaint("salt", {.index = {{"time", 1}}}), HasSubstr("cut off"));
  folder.write("ocean.nc", "x,y\n");
  EXPECT_THAT(complaint("salt", {}), HasSubstr("not a NetCDF file"));
}

// Python's date(2020, 1, 31).toordinal() is 737,455, in which 0001-01-01 is day 1. The year 0 had 366 days.
TEST(Netcdf, DatesCountFromTheYearZeroOnlyInACalendarThatHasOne) {
  const auto day_of = [](const std::string& origin, const char* calendar) {
    return io::netcdf::time_span("2020-01-31", "days since " + origin, calendar)
        .value_or(io::netcdf::TimeSpan{})
        .start;
  };
  EXPECT_NEAR(day_of("0000-01-01 00:00:00", "proleptic_gregorian"), 737'455 - 1 + 366, 1e-6);
  EXPECT_NEAR(day_of("0000-01-01", "noleap"), 2020 * 365 + 30, 1e-6);
  EXPECT_NEAR(day_of("-4713-01-01 12:00", ""), 2'458'879.5, 1e-6);  // its Julian day
  for (const char* const calendar : {"", "gregorian", "julian"}) {
    for (const char* const origin : {"0000-01-01 00:00:00", "0-1-1", "-4712-01-01"})
      EXPECT_THAT(error_of([&] { return day_of(origin, calendar); }), HasSubstr("has no year 0")) << origin;
  }
}

TEST(Netcdf, OnlyTheWindowOfAHugeVariableIsRead) {
  const Scratch folder;
  const std::array<std::size_t, 2> sizes{432'000, 864'000};  // 3 TB as doubles
  const std::array names{"y", "x"};
  int file = 0;
  int salt = 0;
  std::array<int, 2> axes{};
  nc_create((folder / "huge.nc").c_str(), NC_NETCDF4, &file);
  for (int d = 0; d < 2; ++d) {
    int coordinate = 0;
    std::vector<int> places(sizes[d]);
    std::iota(places.begin(), places.end(), 0);
    nc_def_dim(file, names[d], sizes[d], &axes[d]);
    nc_def_var(file, names[d], NC_INT, 1, &axes[d], &coordinate);
    nc_put_var_int(file, coordinate, places.data());
  }
  nc_def_var(file, "salt", NC_FLOAT, 2, axes.data(), &salt);
  nc_def_var_chunking(file, salt, NC_CHUNKED, std::array<std::size_t, 2>{64, 64}.data());
  nc_put_vara_int(file, salt, std::array<std::size_t, 2>{300'000, 700'000}.data(),
                  std::array<std::size_t, 2>{2, 2}.data(), std::array{1, 2, 3, 4}.data());
  ASSERT_EQ(nc_close(file), NC_NOERR);
  EXPECT_THAT(read_salt(folder / "huge.nc", {}, {{700'000, 300'000}, {700'002, 300'001}}).values,
              ElementsAre(1, 2, IsNan(), 3, 4, IsNan()));
  EXPECT_THAT(error_of([&] { return read_salt(folder / "huge.nc", {}); }), HasSubstr("window"));
}

}  // namespace
}  // namespace brink::testing
