#pragma once

#include <algorithm>

#include "platform/device/queue_gpu.hpp"

namespace brink::emulator {

/// Leaves room for the teams' own variables.
inline int most_shared_bytes() {
  return gpu::shared_memory_limit() - 2048;
}

/// The shape of a launch that just fills the GPU.
class Launch {
 public:
  Launch() = default;
  template <class Kernel>
  Launch(Kernel kernel, int threads, Index shared_bytes, int cluster, Index most_teams)
      : threads_(threads), shared_bytes_(shared_bytes), cluster_(cluster), blocks_(cluster) {
    if (shared_bytes > 0) {
      gpu::check(
          cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared_bytes()),
          "reserving shared memory");
    }
    int teams = 0;
    if (cluster > 1) {
      cudaLaunchAttribute attribute{};
      const cudaLaunchConfig_t config = configuration(nullptr, attribute);
      gpu::check(cudaOccupancyMaxActiveClusters(&teams, kernel, &config), "planning a launch");
    } else {
      gpu::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&teams, kernel, threads, shared_bytes),
                 "planning a launch");
      teams *= gpu::multiprocessors();
    }
    blocks_ = cluster * std::max<Index>(1, std::min<Index>(teams, most_teams));
  }

  [[nodiscard]] Index blocks() const { return blocks_; }

  template <class... Parameters, class... Arguments>
  void operator()(Queue& queue, void (*kernel)(Parameters...), const Arguments&... arguments) const {
    cudaLaunchAttribute attribute{};
    const cudaLaunchConfig_t config = configuration(queue.stream(), attribute);
    gpu::check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel of the emulator");
  }

 private:
  cudaLaunchConfig_t configuration(cudaStream_t stream, cudaLaunchAttribute& attribute) const {
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {.x = static_cast<unsigned>(cluster_), .y = 1, .z = 1};
    return {.gridDim = dim3(blocks_),
            .blockDim = dim3(threads_),
            .dynamicSmemBytes = static_cast<std::size_t>(shared_bytes_),
            .stream = stream,
            .attrs = &attribute,
            .numAttrs = cluster_ > 1 ? 1U : 0U};
  }

  int threads_ = 0;
  Index shared_bytes_ = 0;
  int cluster_ = 1;
  Index blocks_ = 0;
};

}  // namespace brink::emulator
