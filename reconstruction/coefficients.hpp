// The coefficients of WENO at order 2R − 1, derived at compile time from their definitions (Jiang and Shu
// 1996). All act on first differences: a constant then cancels exactly, before anything is rounded.
#pragma once

#include <algorithm>
#include <array>

namespace brink::weno {

template <int R>
struct Coefficients {
  using Row = std::array<double, R - 1>;

  /// d_k, the weights that give the design order. Stencil k holds cells k − R + 1 to k around cell 0.
  std::array<double, R> linear_weight{};
  /// p_k = f_0 + Σ_j candidate[k][j] Δ_j, over the stencil's R − 1 differences.
  std::array<Row, R> candidate{};
  /// β_k = Σ_m square_weight[k][m] (Δ_m + Σ_{j>m} square[k][m][j] Δ_j)², which cannot cancel.
  std::array<Row, R> square_weight{};
  std::array<std::array<Row, R - 1>, R> square{};
  /// τ = |Σ_k tau[k] β_k| (Borges et al. 2008; Castro, Costa and Don 2011).
  std::array<double, R> tau{};
  /// With the linear weights, the face value is f_0 + Σ_j linear[j] Δ_j, over all 2R − 2 differences.
  std::array<double, 2 * R - 2> linear{};
};

namespace derivation {

/// Coefficients by rising power. Cell 0 is [−1, 0], so the face is at x = 0.
using Polynomial = std::array<double, 6>;

constexpr Polynomial derivative(const Polynomial& p) {
  Polynomial result{};
  for (int power = 1; power < 6; ++power) result[power - 1] = power * p[power];
  return result;
}

constexpr double integral_over_cell(const Polynomial& p, const Polynomial& q) {
  double sum = 0;
  for (int a = 0; a < 6; ++a) {
    for (int b = 0; b < 6; ++b) sum += p[a] * q[b] * ((a + b) % 2 == 0 ? 1 : -1) / (a + b + 1);
  }
  return sum;
}

/// The Lagrange polynomial that is 1 at one of the stencil's faces, which lie at first_face, first_face
/// + 1...
constexpr Polynomial lagrange(int faces, int first_face, int face) {
  Polynomial p{1};
  double denominator = 1;
  for (int other = 0; other < faces; ++other) {
    if (other == face) continue;
    for (int power = 5; power >= 0; --power) {
      p[power] = (power > 0 ? p[power - 1] : 0) - (first_face + other) * p[power];
    }
    denominator *= face - other;
  }
  for (double& coefficient : p) coefficient /= denominator;
  return p;
}

/// The polynomial whose cell averages rise from 0 to 1 across difference j of stencil k. It is the slope of
/// the interpolant of their running sum.
constexpr Polynomial step_response(int r, int k, int j) {
  Polynomial running_sum{};
  for (int face = 0; face <= r; ++face) {
    const Polynomial basis = lagrange(r + 1, k - r, face);
    for (int power = 0; power < 6; ++power) running_sum[power] += std::max(0, face - j - 1) * basis[power];
  }
  return derivative(running_sum);
}

/// The entry of β's quadratic form: the integrated products of all derivatives.
constexpr double smoothness_product(Polynomial p, Polynomial q) {
  double sum = 0;
  for (int order = 1; order < 6; ++order) {
    p = derivative(p);
    q = derivative(q);
    sum += integral_over_cell(p, q);
  }
  return sum;
}

constexpr double binomial(int n, int k) {
  double result = 1;
  for (int i = 1; i <= k; ++i) result = result * (n - k + i) / i;
  return result;
}

template <int R>
constexpr Coefficients<R> derive() {
  Coefficients<R> c;
  for (int k = 0; k < R; ++k) {
    c.linear_weight[k] = binomial(R, k) * binomial(R - 1, k) / binomial(2 * R - 1, R);
    for (int m = 0; m < R - 1; ++m) {
      const bool rises_before_cell_0 = m < R - 1 - k;
      c.candidate[k][m] = step_response(R, k, m)[0] - (rises_before_cell_0 ? 1 : 0);
      c.linear[k + m] += c.linear_weight[k] * c.candidate[k][m];
      // Row m of the quadratic form's LDLᵀ factorisation.
      for (int j = m; j < R - 1; ++j) {
        double entry = smoothness_product(step_response(R, k, m), step_response(R, k, j));
        for (int i = 0; i < m; ++i) entry -= c.square_weight[k][i] * c.square[k][i][m] * c.square[k][i][j];
        if (j == m) c.square_weight[k][m] = entry;
        c.square[k][m][j] = entry / c.square_weight[k][m];
      }
    }
  }
  if constexpr (R == 3) c.tau = {1, 0, -1};
  if constexpr (R == 4) c.tau = {1, 3, -3, -1};
  if constexpr (R == 5) c.tau = {1, 2, -6, 2, 1};
  return c;
}

}  // namespace derivation

template <int R>
inline constexpr Coefficients<R> coefficients = derivation::derive<R>();

}  // namespace brink::weno
