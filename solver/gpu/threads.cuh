// A stage's kernels have blocks of whole warps, with a lane along x and a warp along y.
#pragma once

namespace brink::solver::cuda {

inline constexpr int warp_size = 32;

/// Keeps the compiler from folding a pointer into each address that starts from it, at twice the
/// instructions.
template <class T>
__device__ T* as_base(T* pointer) {
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

/// Has a value computed here, and not behind a branch where it is used.
__device__ inline void settle(double& value) {
  asm volatile("" : "+d"(value));
}

__device__ inline int lane() {
  const unsigned number = threadIdx.x;
  __builtin_assume(number < warp_size);
  return static_cast<int>(number);
}

__device__ inline int warp() {
  return static_cast<int>(threadIdx.y);
}

__device__ inline int thread() {
  return warp() * warp_size + lane();
}

}  // namespace brink::solver::cuda
