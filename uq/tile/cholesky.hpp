#pragma once

#include "uq/tile/streams.hpp"
#include "uq/tile/tile_matrix.hpp"

namespace brink::uq {

/// A ← L, where A = L Lᵀ, with zeros above the diagonal. False if A is not positive definite. A must be on
/// the streams' ordinary queue. Collective.
[[nodiscard]] bool cholesky(const Streams& streams, TileMatrix& a, const Execution& execution);

/// About the bytes that it needs on each rank, besides the matrix.
double cholesky_workspace(const TileLayout& layout, bool is_all_fp64);

}  // namespace brink::uq
