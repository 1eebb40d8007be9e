#include "platform/device/devices.hpp"

#include <unistd.h>

#include <fstream>
#include <string>

#include "platform/device/portable.hpp"
#include "platform/device/queue_gpu.hpp"
#include "platform/require.hpp"

namespace brink {
namespace {

double free_host_memory() {
  // MemAvailable includes the page cache that the kernel would give up.
  std::ifstream info("/proc/meminfo");
  for (std::string word; info >> word;) {
    if (double kibibytes = 0; word == "MemAvailable:" && info >> kibibytes) return 1024 * kibibytes;
  }
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace

void require_gpu() {
  if (gpu_available()) return;
  throw InputError(with_cuda ? "no usable GPU was found; check the NVIDIA driver, or run on the CPU"
                             : "this build has no GPU code; rebuild with CUDA Toolkit 12 or later, or run "
                               "on the CPU");
}

bool gpu_available() {
  if constexpr (with_cuda) return gpu::count() > 0;
  return false;
}

void choose_gpu(const Communicator& ranks) {
  require_gpu();
  if constexpr (with_cuda) gpu::choose(ranks.node_rank() % gpu::count());
}

int ranks_sharing(Device device, const Communicator& ranks) {
  if (device == Device::gpu) {
    require_gpu();
    if constexpr (with_cuda) return divide_up(ranks.node_size(), gpu::count());
  }
  return ranks.node_size();
}

double free_memory(Device device) {
  if (device == Device::gpu) {
    require_gpu();
    if constexpr (with_cuda) return gpu::free_memory();
  }
  return free_host_memory();
}

std::string describe_bytes(double bytes) {
  for (const char* unit : {"kB", "MB", "GB", "TB"}) {
    bytes /= 1000;
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
  }
  return fmt::format("{:.3g} PB", bytes / 1000);
}

void require_memory(Device device, double bytes, std::string_view job, std::string_view advice,
                    const Communicator& ranks) {
  ranks.together([&] {
    const double needed = bytes * ranks_sharing(device, ranks);
    const double available = free_memory(device);
    require(needed <= available, "{} needs {} of {} memory, and {} is free; {}", job, describe_bytes(needed),
            device == Device::gpu ? "GPU" : "host", describe_bytes(available), advice);
  });
}

}  // namespace brink
