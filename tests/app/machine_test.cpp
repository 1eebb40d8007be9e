// Launchers, limits and GPUs that are not what the program was built for.
#include "devices.hpp"
#include "errors.hpp"
#include "program.hpp"

namespace brink::testing {
namespace {

constexpr const char* short_run = "run cases/sod.yaml --set grid.cells=[32]";

TEST(Launchers, ThatMpiDoesNotFollowAreRefused) {
  for (const char* const variable : {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const Outcome outcome(short_run, Device::cpu, {.launcher = fmt::format("env {}=4", variable)});
    EXPECT_EQ(outcome.status(), 2);
    EXPECT_THAT(outcome.errors(),
                AllOf(HasSubstr("started 4 processes, but MPI joins 1"), HasSubstr(variable)));
    EXPECT_FALSE(outcome.wrote(""));
  }
  const Outcome within_a_step(short_run, Device::cpu,
                              {.launcher = "env SLURM_STEP_NUM_TASKS=4 " + on_ranks(2)});
  EXPECT_EQ(within_a_step.summary()["ranks"].integer(), 2);
}

TEST(Ulimit, RefusesAGridInsteadOfKillingIt) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer reserves terabytes";
#endif
  for (const char* const limit : {"prlimit --as=2000000000", "prlimit --data=2000000000"}) {
    const Outcome outcome("run cases/wave_3d.yaml --threads 1 --set grid.cells=[256,256,256]", Device::cpu,
                          {.launcher = fmt::format("env OMP_NUM_THREADS=1 {}", limit)});
    EXPECT_EQ(outcome.status(), 2);
    EXPECT_THAT(outcome.errors(), HasSubstr("within the limit that ulimit sets"));
  }
}

using OtherGpu = NeedsGpu;

TEST_F(OtherGpu, IsToldHowToRebuild) {
  // Together, these make the driver ignore all of the program's GPU code.
  const Outcome outcome(short_run, Device::gpu,
                        {.launcher = "env CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1"});
  EXPECT_EQ(outcome.status(), 2);
  EXPECT_THAT(outcome.errors(),
              AllOf(HasSubstr("GPU code is for sm_"), HasSubstr("-DCMAKE_CUDA_ARCHITECTURES=")));
}

TEST(SlurmRecipe, GoesOnFromTheNewestSnapshot) {
  const std::string manual = io::read_text("docs/clusters.md");
  const std::size_t start = manual.find("#!/bin/bash");
  const Scratch folder;
  folder.write("job.sh", "srun() { echo \"$@\" >srun.txt; }\n" +
                             manual.substr(start, manual.find("```", start) - start));
  const auto submit = [&] {
    const std::string command =
        fmt::format("cd '{}' && SLURM_CPUS_PER_TASK=8 bash job.sh", (folder / "").string());
    // NOLINTNEXTLINE(bugprone-command-processor): it tests a shell script
    EXPECT_EQ(std::system(command.c_str()), 0);
    return io::read_text(folder / "srun.txt");
  };
  EXPECT_THAT(submit(), AllOf(HasSubstr("--cpus-per-task=8"), ::testing::Not(HasSubstr("--restart"))));
  std::filesystem::create_directories(folder / "out/sedov");
  for (const char* const number : {"0998", "9999", "10005"})
    folder.write(fmt::format("out/sedov/snapshot_{}.h5", number), "");
  EXPECT_THAT(submit(), HasSubstr("--restart out/sedov/snapshot_10005.h5"));
}

}  // namespace
}  // namespace brink::testing
