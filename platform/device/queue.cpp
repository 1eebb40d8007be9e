#include "platform/device/queue.hpp"

#include <cstring>
#include <new>

#include "platform/device/devices.hpp"
#include "platform/device/portable.hpp"
#include "platform/device/queue_gpu.hpp"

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

}  // namespace

std::unique_ptr<Queue> make_queue(Device device, Priority priority) {
  if (device == Device::gpu) {
    require_gpu();
    if constexpr (with_cuda) return gpu::make_queue(priority);
  }
  return std::make_unique<CpuQueue>();
}

}  // namespace brink
