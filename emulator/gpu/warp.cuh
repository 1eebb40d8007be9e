// What the GPU's teams share. Each has those operations of CpuTeam that its step of a site needs.
#pragma once

#include <cstdint>

#include "emulator/model.hpp"

namespace brink::emulator {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = ~0U;

__device__ inline int thread_number() {
  return static_cast<int>(threadIdx.x);
}
__device__ inline int lane_number() {
  return thread_number() % warp_size;
}

__device__ inline unsigned warp_minimum(unsigned value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_min_sync(whole_warp, value);
#else
  for (int step = warp_size / 2; step > 0; step /= 2)
    value = min(value, __shfl_xor_sync(whole_warp, value, step));
  return value;
#endif
}

/// The lane that holds the least, found a word at a time with the integer reduction instruction.
__device__ inline int winning_lane(const Ranked& own) {
  const auto bits = bits_as<std::int64_t>(own.key);
  const auto ordered = static_cast<std::uint64_t>(bits ^ ((bits >> 63) | INT64_MIN));
  bool contends = true;
  const auto narrow = [&](unsigned word) {
    const unsigned least = warp_minimum(contends ? word : ~0U);
    contends = contends && word == least;
  };
  narrow(static_cast<unsigned>(ordered >> 32));
  narrow(static_cast<unsigned>(ordered));
  narrow(own.row);
  return __ffs(static_cast<int>(__ballot_sync(whole_warp, contends ? 1 : 0))) - 1;
}

}  // namespace brink::emulator
