#include "platform/device/gpu_survey.hpp"

#include "errors.hpp"

namespace brink::testing {
namespace {

constexpr const char* insufficient = "CUDA driver version is insufficient for CUDA runtime version";

TEST(Survey, OfAMachineWithoutACardOrWithASoundOneSaysNothing) {
  const GpuSurvey sound{.count = 2, .runtime_version = 13'000};
  EXPECT_TRUE(sound.is_usable());
  EXPECT_EQ(sound.obstacle(), "");
  for (const GpuSurvey& none : {GpuSurvey{}, GpuSurvey{.runtime_version = 13'000, .failure = insufficient},
                                GpuSurvey{.driver_version = 13'000, .runtime_version = 13'000}}) {
    EXPECT_FALSE(none.is_usable());
    EXPECT_EQ(none.obstacle(), "");
  }
}

TEST(Survey, NamesWhatKeepsBrinkFromACard) {
  const std::vector<std::pair<GpuSurvey, const char*>> machines{
      {{.count = 1, .without_pools = 1}, "lacks CUDA's memory pools"},
      {{.count = 2, .without_pools = 1}, "CUDA_VISIBLE_DEVICES"},
      {{.driver_version = 12'040, .runtime_version = 13'000, .failure = insufficient},
       "driver is for CUDA 12.4, and this build needs one for CUDA 13"},
      {{.driver_version = 13'000, .runtime_version = 13'010, .failure = "unknown error"}, "(unknown error)"}};
  for (const auto& [survey, cause] : machines) {
    EXPECT_FALSE(survey.is_usable());
    EXPECT_THAT(survey.obstacle(), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace brink::testing
