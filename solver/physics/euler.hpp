// A gas's variables, in any number of dimensions and either precision.
#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "platform/device/portable.hpp"
#include "reconstruction/scaling.hpp"

namespace brink::solver {

/// Mass, momentum along each axis and total energy, per volume.
template <int Dim, class Real = double>
using Conserved = std::array<Real, Dim + 2>;

/// A sum that rounds alike whatever the order of its terms, so that no axis is special. Shocks and shear
/// layers would amplify the difference until a symmetric flow looked lopsided.
template <int Dim, class Real>
BRINK_PORTABLE Real sum_over_axes(const std::array<Real, Dim>& terms) {
  if constexpr (Dim == 3) {
    const auto [a, b, c] = terms;  // of which the median comes last
#ifdef __CUDA_ARCH__
    const bool c_is_median = (a < c) != (b < c);
    const bool a_is_median = (a < b) != (a < c);
    const Real other = a_is_median ? b : a;
    const Real rest = a_is_median ? a : b;
    return (other + (c_is_median ? rest : c)) + (c_is_median ? c : rest);
#else
    // The same without branches, which a CPU would mispredict. The last term keeps a NaN from being dropped.
    const Real lower = smaller(a, b);
    const Real higher = larger(a, b);
    const Real capped = smaller(higher, c);
    return (smaller(lower, capped) + larger(higher, c)) + larger(lower, capped) + Real(0) * (a + b);
#endif
  } else {
    return Dim == 2 ? terms[0] + terms[Dim - 1] : terms[0];
  }
}

template <int Dim, class Real = double>
struct Primitive {
  Real rho;
  std::array<Real, Dim> velocity;
  Real p;

  [[nodiscard]] BRINK_PORTABLE Real speed_squared() const {
    std::array<Real, Dim> terms;
    unrolled<Dim>([&]<int D>() { terms[D] = unfused_product(velocity[D], velocity[D]); });
    return sum_over_axes<Dim>(terms);
  }
  /// The magnitude keeps it finite where a stage has overshot to a negative density or pressure.
  [[nodiscard]] BRINK_PORTABLE Real sound_speed(Real gamma) const {
    return square_root(std::abs(gamma * p * reciprocal(rho)));
  }
  [[nodiscard]] BRINK_PORTABLE Real mach(Real gamma) const {
    return std::sqrt(speed_squared() * rho * reciprocal(gamma * p));
  }
  /// False for NaN too. An infinite velocity makes p NaN or negative, so it needs no test of its own.
  [[nodiscard]] BRINK_PORTABLE bool is_physical() const {
    return smaller(rho, p) > 0 && rho + p < std::numeric_limits<Real>::infinity();
  }
  /// False for NaN, which a solid cell holds.
  [[nodiscard]] BRINK_PORTABLE bool has_overshot() const { return smaller(rho, p) <= 0; }
};

/// The variables as a face across one axis sees them: mass, normal momentum, the other momenta, and the rest
/// as they are. One formula then serves every axis, and rounds alike on each.
template <int Dim, int Count = Dim + 2>
struct FaceFrame {
  int axis;

  /// The usual number of the frame's V-th variable.
  template <int V>
  [[nodiscard]] BRINK_PORTABLE int variable() const {
    if constexpr (V == 0 || V > Dim) return V;
    return V == 1 ? 1 + axis : V - static_cast<int>(V - 2 < axis);
  }
  /// The inverse: where the frame has the variable of that usual number.
  [[nodiscard]] BRINK_PORTABLE constexpr int slot(int variable) const {
    return variable == 1 + axis ? 1 : variable + static_cast<int>(variable > 0 && variable <= axis);
  }

  template <class T, class Stride>
  BRINK_PORTABLE std::array<T, Count> load(const T* first, Stride variable_stride) const {
    std::array<T, Count> values;
    unrolled<Count>([&]<int V>() { values[V] = first[variable<V>() * variable_stride]; });
    return values;
  }
  template <class T, class Stride>
  BRINK_PORTABLE void store(T* first, Stride variable_stride, const std::array<T, Count>& values) const {
    unrolled<Count>([&]<int V>() { first[variable<V>() * variable_stride] = values[V]; });
  }
};

}  // namespace brink::solver
