#include "devices.hpp"
#include "errors.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/devices.hpp"
#include "platform/device/queue_gpu.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Memory);

TEST_P(Memory, AJobIsRefusedOnlyPastWhatIsFree) {
  const double available = free_memory(device());
  EXPECT_NO_THROW(require_memory(device(), available / 100, "this job", "use less"));
  EXPECT_THAT(error_of([&] { require_memory(device(), 100 * available, "this job", "use less"); }),
              AllOf(HasSubstr("this job needs"), HasSubstr("is free; use less")));
}

TEST(Bytes, AreDescribedInTheirOwnUnit) {
  EXPECT_EQ(describe_bytes(3e6), "3 MB");
  EXPECT_EQ(describe_bytes(999.7e6), "1 GB");
  EXPECT_EQ(describe_bytes(1.304e12), "1.3 TB");
}

using MemoryOnGpu = NeedsGpu;

TEST_F(MemoryOnGpu, RunningOutIsNamedAndLeavesTheQueueUsable) {
  const auto queue = make_queue(Device::gpu);
  const Buffer<double> earlier(*queue, std::array{1.0, 2.0});
  EXPECT_EQ(error_of<std::runtime_error>([&] { return Buffer<double>(*queue, Index{1} << 37); }),
            "the GPU failed while allocating memory: out of memory");
  if constexpr (with_cuda) {
    EXPECT_NO_THROW(gpu::check_launch("a later kernel"));
  }
  EXPECT_THAT(earlier.to_host(), ::testing::ElementsAre(1, 2));
}

}  // namespace
}  // namespace brink::testing
