#include "platform/device/queue_gpu.hpp"

#include <cuda_runtime_api.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <stdexcept>

#include "brink/errors.hpp"
#include "platform/contains.hpp"
#include "platform/device/gpu_survey.hpp"
#include "platform/first_error.hpp"
#include "platform/stopwatch.hpp"

namespace brink::gpu {
namespace {

std::atomic<int> chosen_gpu = -1;
std::atomic<int> shared_memory_cap = std::numeric_limits<int>::max();

/// CUDA keeps the choice for each thread.
void use_chosen_gpu() {
  if (chosen_gpu >= 0) check(cudaSetDevice(chosen_gpu), "starting");
}

int attribute(cudaDeviceAttr which) {
  use_chosen_gpu();
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "identifying itself");
  check(cudaDeviceGetAttribute(&value, which, device), "describing itself");
  return value;
}

cudaMemPool_t memory_pool() {
  int device = 0;
  cudaMemPool_t pool = nullptr;
  check(cudaGetDevice(&device), "identifying itself");
  check(cudaDeviceGetMemPool(&pool, device), "finding its memory");
  return pool;
}

double pool_bytes(cudaMemPoolAttr which) {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(memory_pool(), which, &bytes), "measuring its memory");
  return static_cast<double>(bytes);
}

// Allocation is ordered on the stream too, so that queues on different threads never stall one another.
class GpuQueue final : public Queue {
 public:
  explicit GpuQueue(Priority priority) {
    const int level = priority == Priority::urgent ? -1 : 0;
    check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, level), "creating a stream");
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "creating an event");
    check(cudaEventCreateWithFlags(&done_, cudaEventDisableTiming | cudaEventBlockingSync),
          "creating an event");
    // Without a reserve, every wait would hand freed memory back, at a millisecond a time.
    std::uint64_t kept = std::uint64_t{8} << 30;
    check(cudaMemPoolSetAttribute(memory_pool(), cudaMemPoolAttrReleaseThreshold, &kept),
          "keeping its memory");
  }
  ~GpuQueue() override {
    cudaStreamSynchronize(stream_);
    cudaEventDestroy(event_);
    cudaEventDestroy(done_);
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
    // A copy of pageable memory that waited for the stream itself would hold a lock that other threads need.
    wait();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying");
    wait();
  }

  std::shared_ptr<void> allocate_staging(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "pinning host memory");
    return {memory, cudaFreeHost};
  }
  /// Waking a thread takes longer than a short kernel, so it sleeps only after a while.
  void wait() override {
    constexpr double longest_spin_seconds = 3e-4;
    cudaError_t status = cudaStreamQuery(stream_);
    for (const Stopwatch waiting; status == cudaErrorNotReady && waiting.seconds() < longest_spin_seconds;)
      status = cudaStreamQuery(stream_);
    if (status == cudaErrorNotReady) {
      check(cudaEventRecord(done_, stream_), "marking a stream");
      status = cudaEventSynchronize(done_);
    }
    check(status, "waiting for its work");
  }
  void follow(Queue& other) override {
    check(cudaEventRecord(event_, other.stream()), "marking a stream");
    check(cudaStreamWaitEvent(stream_, event_), "ordering two streams");
  }

  std::function<void()> record(const std::function<void()>& work) override {
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "starting a graph");
    FirstError error;
    error.guard(work);
    cudaGraph_t captured = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream_, &captured);
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> graph(captured, cudaGraphDestroy);
    error.rethrow();
    check(status, "recording a graph");

    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiate(&ready, captured, 0), "preparing a graph");
    return [stream = stream_, replay = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
      check(cudaGraphLaunch(replay.get(), stream), "launching a graph");
    };
  }

 private:
  cudaStream_t stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
  cudaEvent_t done_ = nullptr;
};

}  // namespace

GpuSurvey survey() {
  GpuSurvey found{.runtime_version = CUDART_VERSION};
  if (const cudaError_t status = cudaGetDeviceCount(&found.count); status != cudaSuccess) {
    found.count = 0;
    cudaDriverGetVersion(&found.driver_version);
    if (status != cudaErrorNoDevice && status != cudaErrorStubLibrary)
      found.failure = cudaGetErrorString(status);
  }
  for (int number = 0; number < found.count; ++number) {
    int has_pools = 0;
    cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, number);
    if (has_pools == 0) ++found.without_pools;
  }
  return found;
}

void choose(int number) {
  chosen_gpu = number;
  use_chosen_gpu();
}

void require_code() {
  use_chosen_gpu();
  const int status = load_a_kernel();
  constexpr auto lacks_code = std::to_array<int>(
      {cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction, cudaErrorUnsupportedPtxVersion,
       cudaErrorJitCompilerNotFound, cudaErrorJitCompilationDisabled});
  if (!contains(lacks_code, status)) {
    check(status, "starting");
    return;
  }
  cudaGetLastError();
  std::vector<int> built = built_architectures();
  for (int& architecture : built) architecture /= 10;
  const int found =
      10 * attribute(cudaDevAttrComputeCapabilityMajor) + attribute(cudaDevAttrComputeCapabilityMinor);
  constexpr int oldest = 80;
  throw InputError(
      fmt::format("this build's GPU code is for sm_{}, and does not load on this GPU, which is sm_{}; {}, or "
                  "use --device cpu",
                  fmt::join(built, ", sm_"), found,
                  found >= oldest ? fmt::format("rebuild with cmake -DCMAKE_CUDA_ARCHITECTURES={}", found)
                                  : fmt::format("use one of sm_{} or later", oldest)));
}

double free_memory() {
  use_chosen_gpu();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its memory");
  return static_cast<double>(free) + pool_bytes(cudaMemPoolAttrReservedMemCurrent) -
         pool_bytes(cudaMemPoolAttrUsedMemCurrent);
}

int multiprocessors() {
  return attribute(cudaDevAttrMultiProcessorCount);
}

int shared_memory_limit() {
  return std::min<int>(shared_memory_cap, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
}

void cap_shared_memory(int bytes) {
  shared_memory_cap = bytes;
}

int fp32_per_fp64() {
  return attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
}

std::unique_ptr<Queue> make_queue(Priority priority) {
  use_chosen_gpu();
  return std::make_unique<GpuQueue>(priority);
}

void check(int status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clears it, or the next launch would be blamed
  throw std::runtime_error(fmt::format("the GPU failed while {}: {}", action,
                                       cudaGetErrorString(static_cast<cudaError_t>(status))));
}

void check_launch(const char* kernel) {
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    check(status, fmt::format("launching {}", kernel).c_str());
  }
}

}  // namespace brink::gpu
