// What only a file that nvcc compiles can know of the build.
#include "platform/device/queue_gpu.hpp"

namespace brink::gpu {
namespace {

__global__ void do_nothing() {}

}  // namespace

int load_a_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

std::vector<int> built_architectures() {
  return {__CUDA_ARCH_LIST__};
}

}  // namespace brink::gpu
