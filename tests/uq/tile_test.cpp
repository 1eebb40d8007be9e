#include "devices.hpp"
#include "numbers.hpp"
#include "uq/tile/cholesky.hpp"
#include "uq/tile/trmm.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Tiles);

constexpr Index order = 101;  // ragged in tiles of 24

/// The matrix ρ^|i − j|, whose Cholesky factor is known in closed form.
uq::TileMatrix<double> autoregressive(Queue& queue, double rho) {
  uq::TileMatrix<double> matrix(queue, order, 24);
  for (Index t = 0; t < matrix.tile_rows(); ++t) {
    const MatrixView<double> row = matrix.row(t);
    std::vector<double> values(row.stride * row.columns);
    for (Index j = 0; j < row.columns; ++j) {
      for (Index i = 0; i < row.rows; ++i)
        values[i + j * row.stride] = std::pow(rho, std::abs(matrix.first(t) + i - j));
    }
    queue.copy(row.data, values.data(), values.size() * sizeof(double));
  }
  return matrix;
}

template <class T>
std::vector<double> product(Blas& blas, const uq::TileMatrix<T>& factor, const std::vector<double>& z) {
  using Sum = uq::Accumulator<T>;
  std::vector<T> stored(z.size());
  std::ranges::transform(z, stored.begin(), [](double value) { return T(value); });
  const Matrix<T> column(blas.queue(), std::ssize(z), stored);
  const Matrix<Sum> scratch(blas.queue(), 24, 1);
  std::vector<double> result(order, NAN);
  uq::trmm(blas, factor, column.view(), scratch.view(), [&](Index first, MatrixView<Sum> rows) {
    std::copy_n(scratch.to_host().begin(), rows.rows, result.begin() + first);
  });
  return result;
}

TEST_P(Tiles, CholeskyThenTrmmIsTheAutoregressiveRecurrence) {
  const auto queue = make_queue(device());
  const auto blas = make_blas(*queue);
  constexpr double rho = 0.97;
  const uq::TileMatrix<double> factor = autoregressive(*queue, rho);
  ASSERT_TRUE(uq::cholesky(*blas, factor, execution()));

  const std::vector<double> z = normals(104, 1);
  std::vector<double> expected{z[0]};
  for (Index i = 1; i < order; ++i)
    expected.push_back(rho * expected.back() + std::sqrt(1 - rho * rho) * z[i]);
  EXPECT_LT(largest_difference(product(*blas, factor, z), expected), 1e-12);
  // A row has unit length and its operands have 11 bits, so errors are a few times 2⁻¹¹, and no smaller.
  const double half_error =
      largest_difference(product(*blas, uq::rounded_to_half(*queue, factor), z), expected);
  EXPECT_LT(half_error, 4 * 0x1p-11);
  EXPECT_GT(half_error, 1e-5);
}

TEST_P(Tiles, CholeskyReportsAnIndefiniteMatrix) {
  const auto queue = make_queue(device());
  EXPECT_FALSE(uq::cholesky(*make_blas(*queue), autoregressive(*queue, 1.01), execution()));
}

}  // namespace
}  // namespace brink::testing
