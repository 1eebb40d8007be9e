#pragma once

#include <array>

#include "emulator/gpu/sweep.cuh"
#include "emulator/gpu/warp.cuh"

namespace brink::emulator {

/// A thread block that fits and predicts at a site. With Tiles above 0, it sweeps in registers a tableau of
/// at most 8 × Tiles rows.
template <int Tiles>
class BlockTeam {
 public:
  static constexpr int threads = Tiles > 0 ? square(tile_side) : 256;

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
