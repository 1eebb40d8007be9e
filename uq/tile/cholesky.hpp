#pragma once

#include "platform/blas.hpp"
#include "uq/tile/tile_matrix.hpp"

namespace brink::uq {

/// Two lines of work on one device. The factorisation's critical path takes the urgent one.
struct Engines {
  explicit Engines(Device device)
      : queue(make_queue(device)),
        urgent_queue(make_queue(device, Priority::urgent)),
        blas(make_blas(*queue)),
        urgent_blas(make_blas(*urgent_queue)) {}

  std::unique_ptr<Queue> queue;
  std::unique_ptr<Queue> urgent_queue;
  std::unique_ptr<Blas> blas;
  std::unique_ptr<Blas> urgent_blas;
};

/// A ← L, where A = L Lᵀ, with zeros above the diagonal. False if A is not positive definite. A must be on
/// the engines' ordinary queue. Collective.
[[nodiscard]] bool cholesky(const Engines& engines, TileMatrix& a, const Execution& execution);

/// About the bytes that it needs on each rank, besides the matrix.
double cholesky_workspace(const TileLayout& layout, bool is_all_fp64);

}  // namespace brink::uq
