#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include <cstdint>

#include "brink/table.hpp"
#include "platform/portable.hpp"

namespace brink::emulator {

/// A thread block working on a site, with the operations of CpuTeam. Each begins and ends with a barrier, so
/// the code between two of them may read whatever the first wrote and the second overwrites.
class GpuTeam {
 public:
  static constexpr int threads = 256;

 private:
  struct Candidate {
    double score;
    int index;
  };
  using SumReduce = cub::BlockReduce<double, threads>;
  using BestReduce = cub::BlockReduce<Candidate, threads>;
  using Scan = cub::BlockScan<int, threads>;

 public:
  struct Shared {
    union {
      SumReduce::TempStorage sum;
      BestReduce::TempStorage best;
      Scan::TempStorage scan;
    };
    int histogram[threads];
    double total;
    int answer[3];
  };

  __device__ explicit GpuTeam(Shared& shared) : shared_(shared) {}

  template <class Body>
  __device__ void for_each(int count, const Body& body) const {
    __syncthreads();
    for (int i = thread(); i < count; i += threads) body(i);
    __syncthreads();
  }

  template <class Body>
  __device__ void for_each_below_diagonal(int order, const Body& body) const {
    // Folding the triangle into a rectangle keeps every lane busy.
    for_each(order * (order - 1) / 2, [&](int k) {
      const int fold = k / order + 1;
      const int along = k % order;
      if (along < order - fold) {
        body(order - fold, along);
      } else {
        body(fold, along - (order - fold));
      }
    });
  }

  template <class Body>
  __device__ void once(const Body& body) const {
    for_each(1, [&](int) { body(); });
  }

  template <class Body>
  __device__ bool decide(const Body& body) const {
    once([&] { shared_.answer[0] = body() ? 1 : 0; });
    return shared_.answer[0] != 0;
  }

  template <class Term>
  __device__ double sum(int count, const Term& term) const {
    double part = 0;
    for_each(count, [&](int i) { part += term(i); });
    part = SumReduce(shared_.sum).Sum(part);
    once([&] { shared_.total = part; });
    return shared_.total;
  }

  template <class Score>
  __device__ int best(int count, const Score& score) const {
    const auto better = [](const Candidate& a, const Candidate& b) {
      return b.score > a.score || (b.score == a.score && b.index < a.index) ? b : a;
    };
    Candidate winner{-HUGE_VAL, 0};
    for_each(count, [&](int i) { winner = better(winner, {score(i), i}); });
    winner = BestReduce(shared_.best).Reduce(winner, better);
    once([&] { shared_.answer[0] = winner.index; });
    return shared_.answer[0];
  }

  /// A radix selection: keys are not negative, so they order like their bit patterns.
  __device__ void select_smallest(const double* keys, int count, int wanted, int* chosen) const {
    const auto leading_bits = [&](int i, int shift) { return bits_as<std::uint64_t>(keys[i]) >> shift; };

    // Narrow down, a byte at a time, the prefix of the last key to be chosen.
    std::uint64_t prefix = 0;
    int shift = 64;
    int wanted_with_prefix = wanted;
    for (int having_prefix = count; shift > 0 && having_prefix > wanted_with_prefix;) {
      shift -= 8;
      for_each(threads, [&](int digit) { shared_.histogram[digit] = 0; });
      for_each(count, [&](int i) {
        const std::uint64_t bits = leading_bits(i, shift);
        if (bits >> 8 == prefix) atomicAdd(&shared_.histogram[bits & 0xffU], 1);
      });
      const int here = shared_.histogram[thread()];
      int below = 0;
      Scan(shared_.scan).ExclusiveSum(here, below);
      if (below < wanted_with_prefix && wanted_with_prefix <= below + here) {
        shared_.answer[0] = thread();
        shared_.answer[1] = wanted_with_prefix - below;
        shared_.answer[2] = here;
      }
      __syncthreads();
      prefix = prefix << 8 | static_cast<unsigned>(shared_.answer[0]);
      wanted_with_prefix = shared_.answer[1];
      having_prefix = shared_.answer[2];
    }

    int written = 0;
    int ties_seen = 0;
    for (int first = 0; first < count; first += threads) {
      const int i = first + thread();
      const std::uint64_t bits = i < count && shift < 64 ? leading_bits(i, shift) : 0;
      const bool ties = i < count && bits == prefix;
      const int tie_number = number_flagged(ties, ties_seen);
      const bool take = i < count && (bits < prefix || (ties && tie_number < wanted_with_prefix));
      const int slot = number_flagged(take, written);
      if (take) chosen[slot] = i;
    }
    __syncthreads();
  }

  __device__ void subtract_projections(const double* rows, int depth, int count, int pivot,
                                       double* result) const {
    for_each(count, [&](int c) {
      double value = result[c];
#pragma unroll 8
      for (int i = 0; i < depth; ++i) value -= rows[Index{i} * count + c] * rows[Index{i} * count + pivot];
      result[c] = value;
    });
  }

  __device__ static void subtract_outer_product(double* matrix, int stride, const double* column, int height,
                                                const double* row, int width) {
    __syncthreads();
    for (int j = thread() % warp; j < width; j += warp) {
      const double entry = row[j];
      for (int i = thread() / warp; i < height; i += threads / warp)
        matrix[i * stride + j] -= column[i] * entry;
    }
    __syncthreads();
  }

 private:
  static constexpr int warp = 32;
  static_assert(threads == 256, "the radix selection gives each thread one value of a byte");

  __device__ static int thread() { return static_cast<int>(threadIdx.x); }

  /// Numbers the flagged threads, continuing from `count`, which moves on past them.
  __device__ int number_flagged(bool flag, int& count) const {
    int before = 0;
    int flagged = 0;
    __syncthreads();
    Scan(shared_.scan).ExclusiveSum(flag ? 1 : 0, before, flagged);
    count += flagged;
    return count - flagged + before;
  }

  Shared& shared_;
};

}  // namespace brink::emulator
