// The GPU's teams. Each has those operations of CpuTeam that its step of a site needs.
#pragma once

#include <cooperative_groups.h>

#include <cstdint>

#include "emulator/candidate_table.hpp"
#include "emulator/sweep_gpu.cuh"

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

/// A thread block, or a cluster of them, that chooses a site's design. Each block has a table of its own.
class ClusterTeam {
 public:
  static constexpr int lanes = 2;
  static constexpr int most_threads = 512;
  static constexpr int most_blocks = 8;

  struct Shared {
    std::array<Ranked, most_threads / warp_size> warps;
    std::array<std::array<Ranked, most_blocks>, 2> blocks;  ///< alternating, which saves a barrier
  };

  /// The shared doubles that hold the pivot and this block's two alternating offers.
  static int columns_size(int rows, int blocks) { return round_up(rows * (blocks == 1 ? 1 : 3), lanes); }

  __device__ ClusterTeam(Shared& shared, double* columns, int rows, int blocks)
      : shared_(shared), pivot_(columns), rows_(rows), blocks_(blocks) {}

  [[nodiscard]] __device__ int block() const { return static_cast<int>(blockIdx.x) % blocks_; }
  [[nodiscard]] __device__ bool leads() const { return thread_number() == 0 && block() == 0; }
  __device__ static double inverse_root(double x) { return rsqrt(x); }

  template <class Body>
  __device__ static void for_own(int count, const Body& body) {
    for (int i = thread_number(); i < count; i += static_cast<int>(blockDim.x)) body(i);
  }

  __device__ const double* elect(const Ranked& favourite, const CandidateTable<lanes>& table, int rows) {
    if (lane_number() == winning_lane(favourite)) shared_.warps[thread_number() / warp_size] = favourite;
    __syncthreads();
    // Only the warps that have rows to copy need to know the winner.
    const bool copies = thread_number() - lane_number() < rows;
    double* const offer = blocks_ == 1 ? pivot_ : &pivot_[rows_ + turn_ * rows_];
    Ranked winner{};
    if (copies) {
      winner = shared_.warps[winner_among(shared_.warps.data(), static_cast<int>(blockDim.x) / warp_size)];
      for_own(rows, [&](int row) { offer[row] = table.entry(row, winner.slot); });
    }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    if (blocks_ > 1) {
      const auto cluster = cooperative_groups::this_cluster();
      Ranked* const votes = shared_.blocks[turn_].data();
      if (thread_number() < blocks_) cluster.map_shared_rank(votes, thread_number())[block()] = winner;
      cluster.sync();
      if (copies) {
        const double* const best = cluster.map_shared_rank(offer, winner_among(votes, blocks_));
        for_own(rows, [&](int row) { pivot_[row] = best[row]; });
      }
      turn_ ^= 1;
    }
#endif
    __syncthreads();
    return pivot_;
  }

  /// A block must run while others use its shared memory, so a cluster starts and ends with this.
  __device__ void meet() const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    if (blocks_ > 1) cooperative_groups::this_cluster().sync();
#endif
  }

 private:
  __device__ static int winner_among(const Ranked* votes, int count) {
    return winning_lane(lane_number() < count ? votes[lane_number()] : Ranked::nobody());
  }

  Shared& shared_;
  double* pivot_;
  int rows_;
  int blocks_;
  int turn_ = 0;
};

/// A thread block that fits and predicts at a site. With Tiles above 0, it sweeps in registers a tableau of
/// at most 8 × Tiles rows.
template <int Tiles>
class BlockTeam {
 public:
  static constexpr int threads = Tiles > 0 ? tile_side* tile_side : 256;

  struct Shared {
    std::array<double, threads / warp_size> sums;
    std::array<double, Tiles * tile_side * 2 + 1> columns;
    int answer;
  };

  __device__ explicit BlockTeam(Shared& shared) : shared_(shared) {}

  __device__ static bool leads() { return thread_number() == 0; }

  template <class Body>
  __device__ static void for_each(int count, const Body& body) {
    __syncthreads();
    for (int i = thread_number(); i < count; i += threads) body(i);
    __syncthreads();
  }

  template <class Body>
  __device__ static void for_each_row(int rows, const Body& body) {
    __syncthreads();
    for (int i = thread_number() / row_threads; i < rows; i += threads / row_threads) body(i);
    __syncthreads();
  }

  template <class Body>
  __device__ static void along_row(int columns, const Body& body) {
    for (int j = thread_number() % row_threads; j < columns; j += row_threads) body(j);
  }

  template <class Body>
  __device__ auto decide(const Body& body) const {
    for_each(1, [&](int) { shared_.answer = static_cast<int>(body()); });
    return static_cast<decltype(body())>(shared_.answer);
  }

  template <class Term>
  __device__ double sum(int count, const Term& term) const {
    double part = 0;
    for_each(count, [&](int i) { part += term(i); });
    return total_of(part);
  }

  template <class Term>
  __device__ double sum_below_diagonal(int order, const Term& term) const {
    double part = 0;
    for_each_row(order, [&](int i) { along_row(i, [&](int j) { part += term(i, j); }); });
    return total_of(part);
  }

  __device__ void sweep(const Tableau& tableau) {
    if constexpr (Tiles > 0) {
      sweep_in_registers<Tiles>(tableau, shared_.columns.data());
    } else {
      sweep_in_memory(*this, tableau);
    }
  }

 private:
  static constexpr int row_threads = Tiles > 0 ? tile_side : warp_size;

  [[nodiscard]] __device__ double total_of(double part) const {
    for (int step = warp_size / 2; step > 0; step /= 2) part += __shfl_xor_sync(whole_warp, part, step);
    if (lane_number() == 0) shared_.sums[thread_number() / warp_size] = part;
    __syncthreads();
    double total = 0;
    for (const double sum : shared_.sums) total += sum;
    return total;
  }

  Shared& shared_;
};

}  // namespace brink::emulator
