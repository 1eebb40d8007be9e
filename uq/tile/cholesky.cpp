#include "uq/tile/cholesky.hpp"

#include <cmath>

#include "platform/loops.hpp"

namespace brink::uq {

bool cholesky(Blas& blas, const TileMatrix<double>& a, const Execution& execution) {
  const Index n = a.tile_rows();
  for (Index k = 0; k < n; ++k) {
    // A_kk = L_kk L_kkᵀ
    if (!blas.cholesky(a(k, k))) return false;
    for_each_entry(blas.queue(), a.extent(k), a.extent(k), ClearUpperTriangle{a(k, k)});

    // L_ik = A_ik L_kk⁻ᵀ
    for (Index i = k + 1; i < n; ++i) blas.solve_right_transposed(a(k, k), a(i, k));

    // A_ij −= L_ik L_jkᵀ
    for (Index i = k + 1; i < n; ++i) {
      for (Index j = k + 1; j < i; ++j)
        blas.multiply(-1, a(i, k), Use::plain, a(j, k), Use::transposed, 1, a(i, j));
      blas.subtract_square(a(i, k), a(i, i));
    }
    execution.report("factorising", 1 - std::pow(static_cast<double>(n - k - 1) / static_cast<double>(n), 3));
  }
  return true;
}

}  // namespace brink::uq
