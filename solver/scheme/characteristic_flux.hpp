// Characteristic-wise reconstruction: the split fluxes around a face are projected onto each wave of the Roe
// average there, reconstructed, and projected back. All vectors are in the face's frame.
#pragma once

#include <array>

#include "reconstruction/placements.hpp"
#include "solver/physics/roe_average.hpp"
#include "solver/scheme/splitting.hpp"

namespace brink::solver {

/// A tile's split fluxes. A face is named by where the 2R cells of its stencil start.
template <int Dim, int R, class Placement, class Stride>
class CharacteristicStencils {
 public:
  using Value = Placement::Value;

  BRINK_PORTABLE CharacteristicStencils(FaceFrame<Dim> frame, const Value* forward, const Value* backward,
                                        Stride step, Stride variable_stride)
      : forward_(forward), backward_(backward), step_(step) {
    unrolled<Dim + 2>([&]<int V>() { offsets_[V] = frame.template variable<V>() * variable_stride; });
  }

  /// Of the wave by which the reconstruction exceeds the first-order flux.
  [[nodiscard]] BRINK_PORTABLE double strength(Stride face, const Conserved<Dim>& left_eigenvector,
                                               double full_strength) const {
    std::array<Value, Dim + 2> left;
    unrolled<Dim + 2>([&]<int V>() { left[V] = Value(left_eigenvector[V]); });
    const Value full(full_strength);
    const Value from_lower = increment(left, full, forward_ + face, step_);
    const Value from_upper = increment(left, full, backward_ + face + (2 * R - 1) * step_, -step_);
    return static_cast<double>(unfused_sum(from_lower, from_upper));
  }

  /// Adds the first-order flux. It is never projected, so a uniform flow stays uniform to the bit.
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> flux(Stride face, Conserved<Dim> waves) const {
    const Value* const lower = forward_ + face + (R - 1) * step_;
    const Value* const upper = backward_ + face + R * step_;
    unrolled<Dim + 2>([&]<int V>() { waves[V] += static_cast<double>(of<V>(lower) + of<V>(upper)); });
    return waves;
  }

 private:
  template <int V>
  BRINK_PORTABLE const Value& of(const Value* cell) const {
    return cell[offsets_[V]];
  }

  BRINK_PORTABLE Value increment(const std::array<Value, Dim + 2>& left, Value full_strength,
                                 const Value* upwind, Stride downwind) const {
    std::array<Value, 2 * R - 1> projected;
    unrolled<2 * R - 1>([&]<int J>() {
      const Value* const cell = upwind + J * downwind;
      Value sum = unfused_product(left[Dim + 1], of<Dim + 1>(cell));
      if constexpr (Dim == 2) sum = sum + left[2] * of<2>(cell);
      if constexpr (Dim == 3)
        sum = sum + (unfused_product(left[2], of<2>(cell)) + unfused_product(left[3], of<3>(cell)));
      projected[J] = sum + left[1] * of<1>(cell) + left[0] * of<0>(cell);
    });
    // A shear wave's own value is near zero, so the mass flux gives every wave its size.
    return weno::increment<R, Placement>(projected.data(), 1,
                                         unfused_product(full_strength, of<0>(upwind + (R - 1) * downwind)));
  }

  const Value* forward_;
  const Value* backward_;
  Stride step_;
  std::array<Stride, Dim + 2> offsets_;
};

template <int R, class Placement>
struct CharacteristicFlux {
  using Splitting = LaxFriedrichs<typename Placement::Value>;
  static constexpr int width = R;
  static constexpr bool is_by_wave = true;

  template <int Dim, class Stride>
  using Stencils = CharacteristicStencils<Dim, R, Placement, Stride>;
};

}  // namespace brink::solver
