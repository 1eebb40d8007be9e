#include "devices.hpp"
#include "errors.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/devices.hpp"
#include "platform/device/host_memory.hpp"
#include "platform/device/queue_gpu.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Memory);

TEST_P(Memory, AJobIsRefusedOnlyPastWhatIsFree) {
  const double available = free_memory(device());
  EXPECT_NO_THROW(require_memory(device(), available / 100, "this job", "use less"));
  EXPECT_THAT(error_of([&] { require_memory(device(), 100 * available, "this job", "use less"); }),
              AllOf(HasSubstr("this job needs"), HasSubstr("is free"), HasSubstr("; use less")));
}

TEST(HostLimits, AreTheTightestOfAllControlGroupsAbove) {
  const Scratch root;
  for (const char* const folder : {"proc/self", "sys/fs/cgroup/job/step/task", "sys/fs/cgroup/memory"})
    std::filesystem::create_directories(root / folder);
  root.write("proc/meminfo", "MemTotal: 90 kB\nMemAvailable: 50 kB\n");
  EXPECT_EQ(HostMemory::now(root / "").machine, 51'200);
  EXPECT_EQ(HostMemory::now(root / "").control_group, INFINITY);

  root.write("proc/self/cgroup", "0::/job/step/task\n");
  root.write("sys/fs/cgroup/job/step/task/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "9000\n");
  root.write("sys/fs/cgroup/job/memory.max", "8000\n");
  root.write("sys/fs/cgroup/job/memory.current", "5000\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 3500\nfile 1500\ninactive_file 1000\nactive_file 200\n");
  EXPECT_EQ(HostMemory::now(root / "").control_group, 4200);

  // In a container of version 1, its own group is mounted as the root.
  root.write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
  root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  root.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "2000\n");
  root.write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 300\n");
  EXPECT_EQ(HostMemory::now(root / "").control_group, 5300);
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
