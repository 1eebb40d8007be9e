#include "platform/device/devices.hpp"

#include <algorithm>
#include <string>

#include "platform/device/gpu_survey.hpp"
#include "platform/device/host_memory.hpp"
#include "platform/device/portable.hpp"
#include "platform/device/queue_gpu.hpp"
#include "platform/require.hpp"

namespace brink {
namespace {

struct Room {
  double bytes = 0;
  const char* bound = "";  ///< words to follow "is free"
};

/// For that many processes together.
Room room_on(Device device, int processes) {
  if (device == Device::gpu) {
    require_gpu();
    if constexpr (with_cuda) return {.bytes = gpu::free_memory()};
  }
  const HostMemory host = HostMemory::now();
  return std::ranges::min(
      {Room{.bytes = host.machine},
       Room{.bytes = host.control_group, .bound = " within this job's or container's limit"},
       Room{.bytes = host.process * processes, .bound = " within the limit that ulimit sets"}},
      {}, &Room::bytes);
}

}  // namespace

void require_gpu() {
  if (gpu_available()) return;
  const std::string obstacle = GpuSurvey::here().obstacle();
  require(obstacle.empty(), "{}, or run on the CPU", obstacle);
  throw InputError(with_cuda ? "no usable GPU was found; check the NVIDIA driver, or run on the CPU"
                             : "this build has no GPU code; rebuild with CUDA Toolkit 12.4 or later, or run "
                               "on the CPU");
}

bool gpu_available() {
  return GpuSurvey::here().is_usable();
}

void choose_gpu(const Communicator& ranks) {
  require_gpu();
  if constexpr (with_cuda) {
    gpu::choose(ranks.node_rank() % GpuSurvey::here().count);
    gpu::require_code();
  }
}

int ranks_sharing(Device device, const Communicator& ranks) {
  if (device == Device::gpu) {
    require_gpu();
    return divide_up(ranks.node_size(), GpuSurvey::here().count);
  }
  return ranks.node_size();
}

double free_memory(Device device) {
  return room_on(device, 1).bytes;
}

std::string describe_bytes(double bytes) {
  for (const char* unit : {"kB", "MB", "GB", "TB"}) {
    bytes /= 1000;
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
  }
  return fmt::format("{:.3g} PB", bytes / 1000);
}

void require_share_of_memory(Device device, double bytes, int processes, std::string_view job,
                             std::string_view advice) {
  const double needed = bytes * processes;
  const Room room = room_on(device, processes);
  require(needed <= room.bytes, "{} needs {} of {} memory, and {} is free{}; {}", job, describe_bytes(needed),
          device == Device::gpu ? "GPU" : "host", describe_bytes(room.bytes), room.bound, advice);
}

void require_memory(Device device, double bytes, std::string_view job, std::string_view advice,
                    const Communicator& ranks) {
  ranks.together([&] { require_share_of_memory(device, bytes, ranks_sharing(device, ranks), job, advice); });
}

}  // namespace brink
