// Parallel loops over a matrix that run one body on either device. A body is a small struct with portable
// members; a module's .cu file instantiates the GPU loop for each of its bodies (see loops.cuh).
#pragma once

#include "brink/table.hpp"
#include "platform/device/portable.hpp"
#include "platform/device/queue.hpp"

namespace brink {
namespace gpu {

template <class Body>
void for_each_entry(Queue& queue, Index rows, Index columns, const Body& body);

template <class Body>
void reduce_columns(Queue& queue, Index rows, Index columns, const Body& body);

}  // namespace gpu

inline constexpr Index worth_threads = 512;
/// The same for a loop that only moves its values.
inline constexpr Index worth_many_threads = 32768;

/// Calls body(row, column) for every pair.
template <class Body>
void for_each_entry(Queue& queue, Index rows, Index columns, const Body& body) {
  if (rows == 0 || columns == 0) return;
  if constexpr (with_cuda) {
    if (queue.device() == Device::gpu) return gpu::for_each_entry(queue, rows, columns, body);
  }
#pragma omp parallel for collapse(2) schedule(guided, 16) if (rows * columns >= worth_threads)
  for (Index column = 0; column < columns; ++column) {
    for (Index row = 0; row < rows; ++row) body(row, column);
  }
}

/// For each column, folds body.term(row, column) with Body::combine, starting from a value-initialised
/// Body::Value, and hands the result to body.store(column, value).
template <class Body>
void reduce_columns(Queue& queue, Index rows, Index columns, const Body& body) {
  if (columns == 0) return;
  if constexpr (with_cuda) {
    if (queue.device() == Device::gpu) return gpu::reduce_columns(queue, rows, columns, body);
  }
#pragma omp parallel for
  for (Index column = 0; column < columns; ++column) {
    typename Body::Value value{};
    for (Index row = 0; row < rows; ++row) value = Body::combine(value, body.term(row, column));
    body.store(column, value);
  }
}

}  // namespace brink
