// How a kernel adds to the clock's check of a step's result.
#pragma once

#include "solver/gpu/threads.cuh"
#include "solver/state/state_check.hpp"

namespace brink::solver::cuda {

/// Raises a number in global memory to the largest of a warp's. None is negative, so they order like their
/// bits.
__device__ inline void raise_by_warp(double& target, double value) {
  const auto bits = bits_as<unsigned long long>(value);
  const unsigned high = __reduce_max_sync(~0U, static_cast<unsigned>(bits >> 32));
  const unsigned low = __reduce_max_sync(~0U, bits >> 32 == high ? static_cast<unsigned>(bits) : 0);
  const unsigned long long largest = static_cast<unsigned long long>(high) << 32 | low;
  if (lane() == 0) atomicMax(reinterpret_cast<unsigned long long*>(&target), largest);
}

/// What the clock's check holds so far.
template <int Dim>
__device__ StateCheck seen_in(const StateCheck& total) {
  StateCheck seen;
  unrolled<Dim>([&]<int D>() { seen.speed[D] = __ldcg(&total.speed[D]); });
  seen.fastest = __ldcg(&total.fastest);
  seen.density = __ldcg(&total.density);
  return seen;
}

template <class Real>
__device__ void publish_faults(const CellsCheck<Real>& check, StateCheck& total) {
  if (check.strained != 0) total.strained = 1;
  if (check.failed_place != no_failure)
    atomicMin(reinterpret_cast<long long*>(&total.failed_place), static_cast<long long>(check.failed_place));
}

/// Merges every thread's check into the clock's, which has been `seen` a little earlier. Few warps have
/// anything to add.
template <int Dim>
__device__ void publish(const StateCheck& check, const StateCheck& seen, StateCheck& total) {
  bool is_news = check.density > seen.density || check.fastest > seen.fastest;
  unrolled<Dim>([&]<int D>() { is_news = is_news || check.speed[D] > seen.speed[D]; });
  if (__any_sync(~0U, is_news)) {
    unrolled<Dim>([&]<int D>() { raise_by_warp(total.speed[D], check.speed[D]); });
    raise_by_warp(total.fastest, check.fastest);
    raise_by_warp(total.density, check.density);
  }
  publish_faults(check, total);
}

/// The same for many FP32 cells in turn, in one register: each of the first lanes keeps one of the numbers.
class WarpCheck {
 public:
  __device__ void add(const CellsCheck<float>& check, StateCheck& total) {
    const std::array numbers{check.speed[0], check.speed[1], check.speed[2], check.fastest, check.density};
    unrolled<count>([&]<int N>() {
      const unsigned largest = __reduce_max_sync(~0U, bits_as<unsigned>(numbers[N]));
      if (lane() == N) own_ = larger(own_, largest);
    });
    publish_faults(check, total);
  }

  __device__ void publish(StateCheck& total) const {
    if (lane() >= count) return;
    double* const of_any_axis = lane() == 3 ? &total.fastest : &total.density;
    double* const target = lane() < 3 ? &total.speed[lane()] : of_any_axis;
    if (const double value = bits_as<float>(own_); value > __ldcg(target))
      atomicMax(reinterpret_cast<unsigned long long*>(target), bits_as<unsigned long long>(value));
  }

 private:
  static constexpr int count = 5;
  unsigned own_ = 0;
};

}  // namespace brink::solver::cuda
