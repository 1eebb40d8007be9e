#include <set>

#include "brink/emulator.hpp"
#include "dense_gp.hpp"
#include "devices.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Emulator);

TEST_P(Emulator, PredictsStudentsTForEachOutput) {
  const Table inputs = random_points(10, 2, 3);
  const Table outputs = outputs_of(inputs);
  const Table site = random_points(1, 2, 4);
  const Emulation result = emulate(
      inputs, outputs, site,
      {.preprocess = Preprocess::none, .theta = {0.3}, .nugget = 1e-4, .fit = ThetaFit::none}, execution());
  const DenseGp gp(inputs, {0.3}, 1e-4);
  for (Index o = 0; o < 2; ++o) {
    const double psi_v = gp.psi(outputs.column(o)) * gp.variance(site.row(0));
    EXPECT_NEAR(result.mean.at(0, o), gp.mean(site.row(0), outputs.column(o)), 1e-11);
    EXPECT_NEAR(result.sd.at(0, o), std::sqrt(psi_v / 8), 1e-11);
    EXPECT_NEAR((result.upper.at(0, o) - result.lower.at(0, o)) / 2 / std::sqrt(psi_v / 10), 2.228139,
                1e-6);  // t, 10 degrees
  }
}

TEST_P(Emulator, RepeatedRowsAndZeroOutputsGiveFiniteAnswers) {
  Table inputs = random_points(40, 2, 7);
  const std::vector<double> once = inputs.values;
  inputs.values.insert(inputs.values.end(), once.begin(), once.end());
  Table outputs = outputs_of(inputs);
  for (Index i = 0; i < outputs.rows(); ++i) outputs.at(i, 1) = 0;
  const Emulation result =
      emulate(inputs, outputs, inputs, {.preprocess = Preprocess::none, .nugget = 0}, execution());
  EXPECT_LT(largest_difference(result.mean.values, outputs.values), 1e-4);
}

TEST_P(Emulator, TheLargestPromisedSizesAgreeWithDenseAlgebra) {
  const Table inputs = random_points(21'000, 32, 13);
  const Table outputs = outputs_of(inputs);
  const Table site = random_points(1, 32, 14);
  const Emulation result = emulate(inputs, outputs, site,
                                   {.preprocess = Preprocess::none,
                                    .size = 512,
                                    .candidates = 20'000,
                                    .theta = {4},
                                    .fit = ThetaFit::none,
                                    .save_designs = true},
                                   execution());
  EXPECT_EQ(std::set(result.designs.begin(), result.designs.end()).size(), 512U);
  const DenseGp gp(inputs.select_rows(result.designs), {4}, 1e-4);
  EXPECT_NEAR(result.mean.at(0, 1), gp.mean(site.row(0), outputs.select_rows(result.designs).column(1)),
              1e-10);
}

using EmulatorOnGpu = NeedsGpu;

void expect_same_on_both_devices() {
  const Table inputs = random_points(10'000, 3, 9);
  const Table outputs = outputs_of(inputs);
  // More sites than thread blocks; each size of sweep; clusters of 2 and 8 blocks; a separable fit; nearest
  // neighbours.
  for (auto [count, settings] :
       {std::pair(3000, EmulatorSettings{.size = 15, .candidates = 100}),
        std::pair(40, EmulatorSettings{.size = 61, .candidates = 1500}),
        std::pair(4, EmulatorSettings{.size = 90, .candidates = 9000, .theta = {0.05}}),
        std::pair(2, EmulatorSettings{.size = 200, .candidates = 400, .theta = {0.05}}),
        std::pair(8, EmulatorSettings{.size = 24, .theta = {0.1, 0.2, 0.3}, .stages = 2}),
        std::pair(8, EmulatorSettings{.method = DesignMethod::nn})}) {
    SCOPED_TRACE(settings.size);
    settings.preprocess = Preprocess::none;
    settings.save_designs = true;
    const Table sites = random_points(count, 3, 10);
    const Emulation cpu = emulate(inputs, outputs, sites, settings, on_cpu);
    const Emulation gpu = emulate(inputs, outputs, sites, settings, on_gpu);
    EXPECT_EQ(gpu.designs, cpu.designs);
    EXPECT_LT(largest_difference(gpu.theta.values, cpu.theta.values), 1e-4);
    EXPECT_LT(largest_difference(gpu.mean.values, cpu.mean.values), 1e-6);
    EXPECT_LT(largest_difference(gpu.sd.values, cpu.sd.values), 1e-6);
  }
}

TEST_F(EmulatorOnGpu, MatchesTheCpu) {
  expect_same_on_both_devices();
}

TEST_F(EmulatorOnGpu, MatchesTheCpuWithLittleSharedMemory) {
  const SmallGpu small;
  expect_same_on_both_devices();
}

}  // namespace
}  // namespace brink::testing
