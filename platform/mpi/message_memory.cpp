#include "platform/mpi/message_memory.hpp"

#include <dlfcn.h>

#include <cstdlib>

#if BRINK_WITH_CUDA
#include <cuda_runtime_api.h>

#include "platform/device/queue_gpu.hpp"
#endif

namespace brink {
namespace {

/// It asks the library that is loaded, which need not be the one that Brink was built with.
[[maybe_unused]] bool mpi_takes_gpu_memory() {
  if (std::getenv("BRINK_MPI_THROUGH_HOST") != nullptr) return false;
  auto* const query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  // Open MPI 4 answers for how it was built, even if the support is switched off.
  const auto* const is_on = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
  return query != nullptr && query() != 0 && (is_on == nullptr || *is_on);
}

}  // namespace

std::shared_ptr<void> allocate_for_messages(Queue& queue, std::size_t bytes) {
#if BRINK_WITH_CUDA
  if (queue.device() == Device::gpu && mpi_takes_gpu_memory()) {
    // The queue's own memory comes from a pool, which MPI cannot open to another process.
    void* memory = nullptr;
    gpu::check(cudaMalloc(&memory, bytes), "allocating memory for messages");
    return {memory, cudaFree};
  }
#endif
  return queue.allocate_staging(bytes);
}

}  // namespace brink
