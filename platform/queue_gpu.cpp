#include "platform/queue_gpu.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <stdexcept>

namespace brink::gpu {
namespace {

// Allocation is ordered on the stream too, so that queues on different threads never stall one another.
class GpuQueue final : public Queue {
 public:
  GpuQueue() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream"); }
  ~GpuQueue() override {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  [[nodiscard]] Device device() const override { return Device::gpu; }
  [[nodiscard]] CUstream_st* stream() const override { return stream_; }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, bytes, stream_), "allocating memory");
    check(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
    return memory;
  }
  void release(void* memory) noexcept override { cudaFreeAsync(memory, stream_); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying");
    check(cudaStreamSynchronize(stream_), "waiting for its work");
  }

 private:
  cudaStream_t stream_ = nullptr;
};

}  // namespace

bool available() {
  static const bool found = [] {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
  }();
  return found;
}

double free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its memory");
  return static_cast<double>(free);
}

int multiprocessors() {
  int device = 0;
  int count = 0;
  check(cudaGetDevice(&device), "identifying itself");
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device),
        "counting its multiprocessors");
  return count;
}

std::unique_ptr<Queue> make_queue() {
  return std::make_unique<GpuQueue>();
}

void check(int status, const char* action) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(fmt::format("the GPU failed while {}: {}", action,
                                       cudaGetErrorString(static_cast<cudaError_t>(status))));
}

void check_launch(const char* kernel) {
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    check(status, fmt::format("launching {}", kernel).c_str());
  }
}

}  // namespace brink::gpu
