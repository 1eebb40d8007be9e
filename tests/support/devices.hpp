#pragma once

#include <gtest/gtest.h>

#include "brink/execution.hpp"

namespace brink::testing {

/// A test that runs once on each device, and reports itself skipped where there is no GPU.
class OnEachDevice : public ::testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (device() == Device::gpu && !gpu_available()) GTEST_SKIP() << "no GPU";
  }
  static Device device() { return GetParam(); }
  static Execution execution() { return {.device = device()}; }
};

/// A test that holds the GPU path against the CPU path.
class NeedsGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!gpu_available()) GTEST_SKIP() << "no GPU";
  }
};

inline const Execution on_cpu{.device = Device::cpu};
inline const Execution on_gpu{.device = Device::gpu};

}  // namespace brink::testing

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define BRINK_INSTANTIATE_ON_EACH_DEVICE(Suite)                                  \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values(Device::cpu, Device::gpu), \
                           [](const auto& test) { return test.param == Device::gpu ? "gpu" : "cpu"; })

#define BRINK_TEST_ON_EACH_DEVICE(Suite)                \
  class Suite : public brink::testing::OnEachDevice {}; \
  BRINK_INSTANTIATE_ON_EACH_DEVICE(Suite)
// NOLINTEND(bugprone-macro-parentheses)
