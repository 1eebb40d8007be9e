// The GPU side of loops.hpp.
#pragma once

#include <cub/block/block_reduce.cuh>

#include <algorithm>

#include "platform/device/loops.hpp"
#include "platform/device/queue_gpu.hpp"

namespace brink::gpu {

inline constexpr int loop_threads = 256;

template <class Body>
__global__ void __launch_bounds__(loop_threads)
    entry_kernel(Index rows, Index columns, const __grid_constant__ Body body) {
  const Index row = Index{blockIdx.x} * loop_threads + threadIdx.x;
  if (row >= rows) return;
  for (Index column = blockIdx.y; column < columns; column += gridDim.y) body(row, column);
}

template <class Body>
__global__ void __launch_bounds__(loop_threads) column_kernel(Index rows, Body body) {
  using Value = Body::Value;
  using Reduce = cub::BlockReduce<Value, loop_threads>;
  __shared__ typename Reduce::TempStorage storage;
  const Index column = blockIdx.x;
  Value value{};
  for (Index row = threadIdx.x; row < rows; row += loop_threads) {
    value = Body::combine(value, body.term(row, column));
  }
  value = Reduce(storage).Reduce(value, [](const Value& a, const Value& b) { return Body::combine(a, b); });
  if (threadIdx.x == 0) body.store(column, value);
}

template <class Body>
void for_each_entry(Queue& queue, Index rows, Index columns, const Body& body) {
  const dim3 blocks(divide_up<Index>(rows, loop_threads), std::min<Index>(columns, 65535));
  entry_kernel<<<blocks, loop_threads, 0, queue.stream()>>>(rows, columns, body);
  check_launch("a loop over entries");
}

template <class Body>
void reduce_columns(Queue& queue, Index rows, Index columns, const Body& body) {
  column_kernel<<<columns, loop_threads, 0, queue.stream()>>>(rows, body);
  check_launch("a reduction over columns");
}

}  // namespace brink::gpu
