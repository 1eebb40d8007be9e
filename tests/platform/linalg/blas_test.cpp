#include "platform/linalg/blas.hpp"

#include "devices.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(DenseAlgebra);

TEST_P(DenseAlgebra, FactorisesAndSolvesAKnownSystem) {
  const auto queue = make_queue(device());
  const auto blas = make_blas(*queue);
  // A = L Lᵀ with L = [2 0; 1 3]; the 99 is above the diagonal and must be neither read nor written.
  const Matrix<double> a(*queue, 2, std::vector{4.0, 2.0, 99.0, 10.0});
  ASSERT_TRUE(blas->cholesky(a.view()));
  EXPECT_LT(largest_difference(a.to_host(), std::vector{2.0, 1.0, 99.0, 3.0}), 1e-15);

  const Matrix<double> column(*queue, 2, std::vector{2.0, 7.0});
  blas->trsm_left(a.view(), column.view());
  EXPECT_LT(largest_difference(column.to_host(), std::vector{1.0, 2.0}), 1e-15);
  const Matrix<double> row(*queue, 1, std::vector{2.0, 7.0});
  blas->trsm_right_transposed(a.view(), row.view());
  EXPECT_LT(largest_difference(row.to_host(), std::vector{1.0, 2.0}), 1e-15);
}

TEST_P(DenseAlgebra, ReportsAnIndefiniteMatrix) {
  const auto queue = make_queue(device());
  const Matrix<double> a(*queue, 2, std::vector{1.0, 2.0, 2.0, 1.0});
  EXPECT_FALSE(make_blas(*queue)->cholesky(a.view()));
}

TEST_P(DenseAlgebra, AccumulatesHalfProductsInFp32) {
  // FP16 cannot count past 2,048 in ones.
  constexpr Index depth = 4104;
  const auto queue = make_queue(device());
  const std::vector ones(8 * depth, Half(1.0F));
  const Matrix<Half> a(*queue, 8, ones);
  const Matrix<Half> b(*queue, depth, ones);
  const Matrix<float> c(*queue, 8, std::vector(64, NAN));
  make_blas(*queue)->gemm(1, a.view(), b.view(), Op::none, 0, c.view());
  EXPECT_EQ(c.to_host(), std::vector(64, static_cast<float>(depth)));
}

}  // namespace
}  // namespace brink::testing
