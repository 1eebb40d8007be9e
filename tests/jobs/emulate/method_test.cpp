#include "devices.hpp"
#include "errors.hpp"
#include "jobs.hpp"

namespace brink::testing {
namespace {

Job wing() {
  return Job::from_file("tests/data/statistics/emulate/wing.yaml");
}

BRINK_TEST_ON_EACH_DEVICE(EmulatorChoice);

// scikit-learn's exact GP has an RMSE of 0.16 on these files.
TEST_P(EmulatorChoice, IsExactForTheWingAndItsSettingsRepeatIt) {
  const JobResult result = wing().emulate({.device = device()});
  EXPECT_EQ(result.summary["settings"]["emulator"]["method"], "exact");
  EXPECT_EQ(result.summary["method"], "exact");
  const Tree& scores = result.summary["scores"]["weight"];
  EXPECT_LT(scores["rmse"].number(), 0.16);
  EXPECT_NEAR(scores["coverage"].number(), 0.94, 0.04);
  const JobResult again = Job::from_tree(result.summary["settings"]).emulate({.device = device()});
  EXPECT_NEAR(again.summary["scores"]["weight"]["rmse"].number(), scores["rmse"].number(), 1e-4);
}

TEST_P(EmulatorChoice, StaysLocalForAJobThatSetsLocalKeysAndKeepsEveryInput) {
  const Tree used =
      wing().set("emulator.size=40").emulate({.device = device()}).summary["settings"]["emulator"];
  EXPECT_EQ(used["method"], "alc");
  for (const Tree& scale : used["input_scales"].items()) EXPECT_GT(scale.number(), 0);
}

TEST_P(EmulatorChoice, CoversTheSitesBetweenAFactorialDesignsLevels) {
  for (const char* const method : {"exact", "alc"}) {
    const JobResult result = Job::from_file("tests/data/statistics/emulate/factorial.yaml")
                                 .set("emulator.method", method)
                                 .emulate({.device = device()});
    EXPECT_GE(result.summary["scores"]["out"]["coverage"].number(), 0.9) << method;
    EXPECT_THAT(result.warnings, ::testing::Contains(HasSubstr("only 8 values")));
  }
}

TEST(AnExactEmulator, HasNoDesignsToSave) {
  EXPECT_THAT(error_of([] { return wing().set("emulator={method: exact, save_designs: true}").check(); }),
              HasSubstr("save_designs"));
}

TEST(FittedEmulators, CanBeStoppedBeforeAnyProgress) {
  struct Impatient final : Observer {
    bool has_progressed = false;
    void on_progress(std::string_view /*task*/, double /*fraction*/) override { has_progressed = true; }
    bool should_stop() override { return true; }
  } observer;
  const Job job = on_wells("train: {file: wells.csv}\nemulator: {size: 20}");
  EXPECT_THROW(static_cast<void>(job.fit({.observer = &observer})), Cancelled);
  EXPECT_FALSE(observer.has_progressed);
}

}  // namespace
}  // namespace brink::testing
