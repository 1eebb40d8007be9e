#include <cblas.h>
#include <lapack.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "platform/blas.hpp"

namespace brink {
namespace {

int narrow(Index size) {
  return static_cast<int>(size);
}

CBLAS_TRANSPOSE operation(Use use) {
  return use == Use::plain ? CblasNoTrans : CblasTrans;
}

void widen(MatrixView<Half> from, std::vector<float>& to) {
  to.resize(std::max(std::ssize(to), from.rows * from.columns));
#pragma omp parallel for
  for (Index j = 0; j < from.columns; ++j) widen(&from(0, j), &to[j * from.rows], from.rows);
}

class CpuBlas final : public Blas {
 public:
  using Blas::Blas;

  bool cholesky(View a) override {
    const int order = narrow(a.rows);
    const int stride = narrow(a.stride);
    int failed_pivot = 0;
    LAPACK_dpotrf("L", &order, a.data, &stride, &failed_pivot);
    return failed_pivot == 0 && std::isfinite(a(a.rows - 1, a.rows - 1));  // NaN passes its test of a pivot
  }

  void solve_left(View l, View b) override { solve(CblasLeft, CblasNoTrans, l, b); }
  void solve_right_transposed(View l, View b) override { solve(CblasRight, CblasTrans, l, b); }

  void subtract_square(View a, View c) override {
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, narrow(c.rows), narrow(a.columns), -1, a.data,
                narrow(a.stride), 1, c.data, narrow(c.stride));
  }

  void multiply(double alpha, View a, Use use_a, View b, Use use_b, double beta, View c) override {
    cblas_dgemm(CblasColMajor, operation(use_a), operation(use_b), narrow(c.rows), narrow(c.columns),
                narrow(use_a == Use::plain ? a.columns : a.rows), alpha, a.data, narrow(a.stride), b.data,
                narrow(b.stride), beta, c.data, narrow(c.stride));
  }

  void multiply(float alpha, MatrixView<Half> a, MatrixView<Half> b, Use use_b, float beta,
                MatrixView<float> c) override {
    constexpr Index slab = 512;  // bounds the widened copies
    for (Index first = 0; first < a.columns; first += slab) {
      const Index depth = std::min(slab, a.columns - first);
      const MatrixView<Half> part =
          use_b == Use::plain ? b.row_range(first, depth) : b.column_range(first, depth);
      widen(a.column_range(first, depth), wide_a_);
      widen(part, wide_b_);
      cblas_sgemm(CblasColMajor, CblasNoTrans, operation(use_b), narrow(c.rows), narrow(c.columns),
                  narrow(depth), alpha, wide_a_.data(), narrow(a.rows), wide_b_.data(), narrow(part.rows),
                  first == 0 ? beta : 1, c.data, narrow(c.stride));
    }
  }

  void multiply(float alpha, MatrixView<Half> a, MatrixView<Half> b, Use use_b, float beta,
                MatrixView<Half> c) override {
    widen(c, wide_c_);
    multiply(
        alpha, a, b, use_b, beta,
        MatrixView<float>{.data = wide_c_.data(), .rows = c.rows, .columns = c.columns, .stride = c.rows});
#pragma omp parallel for
    for (Index j = 0; j < c.columns; ++j) {
      for (Index i = 0; i < c.rows; ++i)
        c(i, j) = Half(std::clamp(wide_c_[i + j * c.rows], -Half::largest, Half::largest));
    }
  }

 private:
  static void solve(CBLAS_SIDE side, CBLAS_TRANSPOSE use, View l, View b) {
    cblas_dtrsm(CblasColMajor, side, CblasLower, use, CblasNonUnit, narrow(b.rows), narrow(b.columns), 1,
                l.data, narrow(l.stride), b.data, narrow(b.stride));
  }

  std::vector<float> wide_a_;
  std::vector<float> wide_b_;
  std::vector<float> wide_c_;
};

}  // namespace

namespace cpu {

std::unique_ptr<Blas> make_blas(Queue& queue) {
  return std::make_unique<CpuBlas>(queue);
}

}  // namespace cpu
}  // namespace brink
