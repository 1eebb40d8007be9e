#include "errors.hpp"
#include "io/netcdf/reader.hpp"
#include "jobs.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

TEST(AttachedDatasets, AreCutAsNetcdfIsAndGiveTheirOrderBack) {
  const Dataset::Array y{.dimensions = {"y"}, .shape = {2}, .values = {.numbers = {5, 4}}};
  Dataset::Array f{.dimensions = {"x", "time", "y"},
                   .shape = {3, 2, 2},
                   .values = {.numbers = {0, 0, 1, 2, 0, 0, 3, 4, 0, 0, 5, 6}}};
  Job job = Job::from_text("observations: {file: d, index: {time: 1}}\nregions: {above: 3}");
  const JobResult result = job.attach_dataset("d", {.arrays = {{"y", y}, {"f", f}}}).regions();
  EXPECT_EQ(result.fields.at("mean").values, (std::vector<double>{2, 4, 6, 1, 3, 5}));
  EXPECT_EQ(to_dataset(result).arrays.at("mean").values.numbers, (std::vector<double>{1, 2, 3, 4, 5, 6}));

  f.shape = {4, 1, 3};
  EXPECT_EQ(error_of([&] { job.attach_dataset("d", {.arrays = {{"y", y}, {"f", f}}}); }),
            "d: the dimension y has the lengths 2 and 3");
  f.shape = {4, 1, 2};
  EXPECT_THAT(error_of([&] { job.attach_dataset("d", {.arrays = {{"f", f}}}); }),
              HasSubstr("'f' has 12 values"));
}

TEST(NetcdfResults, HaveNamesThatTheFormatAllows) {
  const Scratch folder;
  folder.write("a.csv", "x,y,% load (kN/m)\n150,-20,1\n153,-20,2\n150,-18,3\n153,-18,5\n151,-19,2\n");
  const std::string grouped = "{file: tests/data/users_files/netcdf/group.nc, variable: ocean/sst}";
  for (const auto& [train, asked, stored] :
       {std::tuple(grouped, "ocean/sst_mean", "ocean_sst_mean"),
        {"{file: " + (folder / "a.csv").string() + "}", "% load (kN/m)_mean", "_ load (kN_m)_mean"}}) {
    const JobResult result = Job::from_text("train: " + train).set("sites=" + grouped).emulate();
    save(result, folder / "out");
    const io::Raster read =
        io::read_netcdf(folder / "out/predictions.nc", stored, {}, {}, [](const std::string&) {});
    EXPECT_EQ(read.values, result.fields.at(asked).values);
  }
}

}  // namespace
}  // namespace brink::testing
