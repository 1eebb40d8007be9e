#include "platform/queue.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <new>
#include <string>

#include "brink/errors.hpp"
#include "platform/portable.hpp"
#include "platform/queue_gpu.hpp"

namespace brink {
namespace {

class CpuQueue final : public Queue {
 public:
  [[nodiscard]] Device device() const override { return Device::cpu; }
  [[nodiscard]] CUstream_st* stream() const override { return nullptr; }
  void* allocate(std::size_t bytes) override { return std::memset(operator new(bytes, alignment), 0, bytes); }
  void release(void* memory) noexcept override { operator delete(memory, alignment); }
  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  std::shared_ptr<void> allocate_staging(std::size_t bytes) override {
    return {allocate(bytes), [](void* memory) { operator delete(memory, alignment); }};
  }
  void wait() override {}
  void follow(Queue& /*other*/) override {}
  std::function<void()> record(const std::function<void()>& work) override { return work; }

 private:
  static constexpr std::align_val_t alignment{128};
};

double free_host_memory() {
  // MemAvailable includes the page cache that the kernel would give up.
  std::ifstream info("/proc/meminfo");
  for (std::string word; info >> word;) {
    if (double kibibytes = 0; word == "MemAvailable:" && info >> kibibytes) return 1024 * kibibytes;
  }
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

void require_gpu() {
  if (gpu_available()) return;
  throw InputError(with_cuda ? "no usable GPU was found; check the NVIDIA driver, or run on the CPU"
                             : "this build has no GPU code; rebuild with CUDA Toolkit 12 or later, or run "
                               "on the CPU");
}

}  // namespace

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

std::unique_ptr<Queue> make_queue(Device device, Priority priority) {
  if (device == Device::gpu) {
    require_gpu();
    if constexpr (with_cuda) return gpu::make_queue(priority);
  }
  return std::make_unique<CpuQueue>();
}

double free_memory(Device device) {
  if (device == Device::gpu) {
    require_gpu();
    if constexpr (with_cuda) return gpu::free_memory();
  }
  return free_host_memory();
}

void require_memory(Device device, double bytes, std::string_view job, std::string_view advice) {
  const double available = free_memory(device);
  if (bytes <= available) return;
  throw InputError(fmt::format("{} needs {:.3g} GB of {} memory, and {:.3g} GB is free; {}", job, bytes / 1e9,
                               device == Device::gpu ? "GPU" : "host", available / 1e9, advice));
}

}  // namespace brink
