#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "brink/table.hpp"
#include "platform/device/portable.hpp"

namespace brink {

/// A matrix too small to be worth a call to LAPACK, for one thread. It holds the lower triangle of A, and
/// below it some rows bᵀ; factorising turns them into L and (L⁻¹b)ᵀ.
class SmallCholesky {
 public:
  SmallCholesky(Index order, Index extra_rows)
      : order_(order), rows_(order + extra_rows), entries_(rows_ * order) {}

  [[nodiscard]] Index order() const { return order_; }
  double& operator()(Index row, Index column) { return entries_[row + column * rows_]; }
  double operator()(Index row, Index column) const { return entries_[row + column * rows_]; }

  /// False if A is not positive definite.
  bool factorise() {
    for (Index p = 0; p < order_; ++p) {
      double* const column = &entries_[p * rows_];
      for (Index q = 0; q < p; ++q) {
        const double* const earlier = &entries_[q * rows_];
        const double weight = earlier[p];
        BRINK_INDEPENDENT
        for (Index i = p; i < rows_; ++i) column[i] -= weight * earlier[i];
      }
      if (!(column[p] > 0)) return false;
      const double inverse_root = 1 / std::sqrt(column[p]);
      for (Index i = p; i < rows_; ++i) column[i] *= inverse_root;
    }
    return true;
  }

  /// x ← L⁻¹x
  void solve(std::span<double> x) const {
    for (Index j = 0; j < order_; ++j) {
      const double* const column = &entries_[j * rows_];
      const double weight = x[j] /= column[j];
      BRINK_INDEPENDENT
      for (Index i = j + 1; i < order_; ++i) x[i] -= weight * column[i];
    }
  }

  /// x ← L⁻ᵀx
  void solve_transposed(std::span<double> x) const {
    for (Index i = order_ - 1; i >= 0; --i) {
      for (Index j = i + 1; j < order_; ++j) x[i] -= (*this)(j, i) * x[j];
      x[i] /= (*this)(i, i);
    }
  }

 private:
  Index order_;
  Index rows_;
  std::vector<double> entries_;
};

}  // namespace brink
