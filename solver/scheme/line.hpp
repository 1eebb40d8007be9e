#pragma once

#include <array>

#include "solver/physics/euler.hpp"

namespace brink::solver {

/// Successive cells along an axis, laid out for the formulas of the faces between them. There is an array for
/// each conserved variable, in the faces' frame, and then for the normal velocity, the pressure and, where it
/// is needed, the speed of sound.
template <class Eq, class Value, class Stride>
struct Line {
  using Equations = Eq;
  static constexpr int arrays_without_sound = Eq::variables + 2;
  static constexpr int arrays = Eq::variables + 3;

  Value* first;
  Stride step;
  Stride array_stride;

  [[nodiscard]] BRINK_PORTABLE Value& at(int array, int cell) const {
    return first[array * array_stride + cell * step];
  }
  [[nodiscard]] BRINK_PORTABLE Value& rho(int cell) const { return at(Eq::mass, cell); }
  [[nodiscard]] BRINK_PORTABLE Value& velocity(int cell) const { return at(Eq::variables, cell); }
  [[nodiscard]] BRINK_PORTABLE Value& p(int cell) const { return at(Eq::variables + 1, cell); }
  [[nodiscard]] BRINK_PORTABLE Value& sound_speed(int cell) const { return at(Eq::variables + 2, cell); }

  [[nodiscard]] BRINK_PORTABLE Value flux(int slot, int cell) const {
    return Eq::flux(slot, at(slot, cell), velocity(cell), p(cell));
  }
  [[nodiscard]] BRINK_PORTABLE Eq::State conserved(int cell) const {
    typename Eq::State q;
    unrolled<Eq::variables>([&]<int V>() { q[V] = static_cast<Eq::Real>(at(V, cell)); });
    return q;
  }
  /// The line that starts so many places on in memory.
  [[nodiscard]] BRINK_PORTABLE Line operator+(Stride places) const {
    return {.first = first + places, .step = step, .array_stride = array_stride};
  }

  /// Sets all but the speed of sound, from variables in their usual order.
  template <int Axis>
  BRINK_PORTABLE void set(int cell, const Eq::State& q,
                          const Primitive<Eq::dimensions, typename Eq::Real>& w) const {
    unrolled<Eq::variables>([&]<int V>() { at(typename Eq::Frame{Axis}.slot(V), cell) = Value(q[V]); });
    velocity(cell) = Value(w.velocity[Axis]);
    p(cell) = Value(w.p);
  }
};

/// Room for the 2R cells around one face, which a GPU thread keeps in registers.
template <class Eq, int R>
class OwnLine {
 public:
  using Cells = Line<Eq, typename Eq::Real, int>;

  [[nodiscard]] BRINK_PORTABLE Cells cells() { return {values_.data(), 1, 2 * R}; }

 private:
  std::array<typename Eq::Real, std::size_t{2} * R * Cells::arrays> values_;
};

}  // namespace brink::solver
