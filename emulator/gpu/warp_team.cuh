#pragma once

#include <array>

#include "emulator/gpu/warp.cuh"

namespace brink::emulator {

/// A warp that searches for a site's neighbours.
struct WarpTeam {
  static constexpr int lanes = 1;

  template <class Body>
  __device__ static void for_each(int count, const Body& body) {
    __syncwarp();
    for (int i = lane_number(); i < count; i += warp_size) body(i);
    __syncwarp();
  }

  template <class Holds>
  __device__ static int count(int items, const Holds& holds) {
    int total = 0;
#pragma unroll 4
    for (int i = lane_number(); i < items; i += warp_size) total += holds(i) ? 1 : 0;
    for (int step = warp_size / 2; step > 0; step /= 2) total += __shfl_xor_sync(whole_warp, total, step);
    return total;
  }

  /// Of at most 32.
  template <class Item>
  __device__ static Ranked least(int count, const Item& item) {
    return item(winning_lane(lane_number() < count ? item(lane_number()) : Ranked::nobody()));
  }

  template <class Item, class Wanted>
  __device__ static int copy_if(int count, const Item& item, const Wanted& wanted, Ranked* target) {
    constexpr int in_flight = 4;
    int copied = 0;
    for (int first = 0; first < count; first += in_flight * warp_size) {
      std::array<Ranked, in_flight> items{};
#pragma unroll
      for (int k = 0; k < in_flight; ++k) {
        if (const int i = first + k * warp_size + lane_number(); i < count) items[k] = item(i);
      }
      __syncwarp();
#pragma unroll
      for (int k = 0; k < in_flight; ++k) {
        if (first + k * warp_size >= count) break;
        const bool takes = first + k * warp_size + lane_number() < count && wanted(items[k]);
        const unsigned takers = __ballot_sync(whole_warp, takes ? 1 : 0);
        if (takes) target[copied + __popc(takers & ((1U << lane_number()) - 1))] = items[k];
        copied += __popc(takers);
      }
    }
    __syncwarp();
    return copied;
  }
};

}  // namespace brink::emulator
