#pragma once

#include <gtest/gtest.h>

#include <limits>

#include "brink/execution.hpp"
#include "platform/device/portable.hpp"
#include "platform/device/queue_gpu.hpp"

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

/// While it lives, the GPU has the shared memory of compute capabilities 8.6, 8.9 and 12.0.
struct SmallGpu {
  static constexpr int shared_bytes = 99 * 1024;
  bool had_more = false;

  SmallGpu() {
    if constexpr (with_cuda) had_more = gpu::shared_memory_limit() > shared_bytes;
    cap(shared_bytes);
  }
  SmallGpu(const SmallGpu&) = delete;
  SmallGpu& operator=(const SmallGpu&) = delete;
  ~SmallGpu() { cap(std::numeric_limits<int>::max()); }

  static void cap([[maybe_unused]] int bytes) {
    if constexpr (with_cuda) gpu::cap_shared_memory(bytes);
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
