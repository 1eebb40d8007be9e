#include "errors.hpp"
#include "jobs.hpp"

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

}  // namespace
}  // namespace brink::testing
