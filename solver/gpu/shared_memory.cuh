#pragma once

#include "brink/errors.hpp"
#include "platform/device/queue_gpu.hpp"
#include "solver/physics/medium.hpp"

namespace brink::solver::cuda {

/// Lets a kernel's blocks have that many bytes.
template <class Eq, int Bytes, class Kernel>
void reserve_shared(Kernel kernel) {
  constexpr int on_any_gpu = 99 * 1024;  // from compute capability 8.0 on
  static_assert(Bytes <= on_any_gpu || (Eq::dimensions == 3 && Eq::carried == most_carried));
  const cudaError_t status = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, Bytes);
  if (Bytes > on_any_gpu && status == cudaErrorInvalidValue) {
    static_cast<void>(cudaGetLastError());
    throw InputError(
        "this GPU has too little shared memory to carry several densities in 3D; run on the CPU");
  }
  gpu::check(status, "reserving shared memory");
}

}  // namespace brink::solver::cuda
