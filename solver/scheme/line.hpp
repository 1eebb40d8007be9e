#pragma once

#include "solver/physics/euler.hpp"

namespace brink::solver {

/// Successive cells along an axis, laid out for the formulas of the faces between them. There is an array for
/// each conserved variable, in the faces' frame, and then for the normal velocity, the pressure and, where it
/// is needed, the speed of sound.
template <int Dim, class Value, class Stride>
struct Line {
  static constexpr int arrays_without_sound = Dim + 4;
  static constexpr int arrays = Dim + 5;

  Value* first;
  Stride step;
  Stride array_stride;

  [[nodiscard]] BRINK_PORTABLE Value& at(int array, int cell) const {
    return first[array * array_stride + cell * step];
  }
  [[nodiscard]] BRINK_PORTABLE Value& velocity(int cell) const { return at(Dim + 2, cell); }
  [[nodiscard]] BRINK_PORTABLE Value& p(int cell) const { return at(Dim + 3, cell); }
  [[nodiscard]] BRINK_PORTABLE Value& sound_speed(int cell) const { return at(Dim + 4, cell); }

  [[nodiscard]] BRINK_PORTABLE Value flux(int slot, int cell) const {
    return flux_of<Dim>(slot, at(slot, cell), velocity(cell), p(cell));
  }
  [[nodiscard]] BRINK_PORTABLE Conserved<Dim> conserved(int cell) const {
    Conserved<Dim> q;
    unrolled<Dim + 2>([&]<int V>() { q[V] = static_cast<double>(at(V, cell)); });
    return q;
  }
  /// The line that starts so many places on in memory.
  [[nodiscard]] BRINK_PORTABLE Line operator+(Stride places) const {
    return {.first = first + places, .step = step, .array_stride = array_stride};
  }

  /// Sets all but the speed of sound, from variables in their usual order.
  template <int Axis>
  BRINK_PORTABLE void set(int cell, const Conserved<Dim>& q, const Primitive<Dim>& w) const {
    unrolled<Dim + 2>([&]<int V>() { at(FaceFrame<Dim>{Axis}.slot(V), cell) = Value(q[V]); });
    velocity(cell) = Value(w.velocity[Axis]);
    p(cell) = Value(w.p);
  }
};

}  // namespace brink::solver
