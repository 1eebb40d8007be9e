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

/// Its diagonal dominates, and a 99 lies everywhere above that.
std::vector<double> positive_definite(Index order) {
  std::vector<double> values = normals(order * order, 3);
  for (Index j = 0; j < order; ++j) {
    std::fill_n(&values[j * order], j, 99);
    values[j * order + j] = 2 * static_cast<double>(order) + 10;
  }
  return values;
}

TEST_P(DenseAlgebra, ReportsANanAnywhereInTheMatrix) {
  const auto queue = make_queue(device());
  const auto blas = make_blas(*queue);
  for (const Index order : {1, 7, 64, 700}) {
    const Index last = order - 1;
    for (const auto& [row, column] :
         {std::pair<Index, Index>(0, 0), {last, 0}, {last / 2, last / 3}, {last, last}}) {
      std::vector<double> values = positive_definite(order);
      values[row + column * order] = NAN;
      EXPECT_FALSE(blas->cholesky(Matrix<double>(*queue, order, values).view()))
          << order << ' ' << row << ' ' << column;
    }
  }
}

TEST(BlockedAlgebra, AgreesWithOpenBlasOnTheWhole) {
  constexpr Index order = 50;
  const auto queue = make_queue(Device::cpu);
  const auto results_of = [&](Index largest_order) {
    const auto blas = cpu::make_blas(*queue, {.order = largest_order});
    const Matrix<double> a(*queue, order, positive_definite(order));
    blas->syrk_update(Matrix<double>(*queue, order, normals(order, 4)).view(), a.view());
    EXPECT_TRUE(blas->cholesky(a.view()));
    return a.to_host();
  };
  for (const Index largest_order : {1, 16, 25, 49})
    EXPECT_LT(largest_difference(results_of(largest_order), results_of(order)), 1e-13);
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
