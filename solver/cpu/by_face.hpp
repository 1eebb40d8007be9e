// The fluxes of every scheme but the paper's through the faces of a sweep, on the CPU. The faces that need
// WENO are gathered in batches, so that every loop runs along contiguous memory and vectorises.
#pragma once

#include "solver/cpu/rough_faces.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/state/runge_kutta.hpp"

namespace brink::solver::cpu {

/// Returns whether no cell has overshot.
template <class Eq, class Value>
BRINK_VECTORISED bool load_lines(const StageInputs<Eq>& inputs, const RealOf<Eq>* state, const Sweep sweep,
                                 Line<Eq, Value, Index> lines) {
  const Index state_size = inputs.layout.size;
  const Eq equations = inputs.equations;
  const typename Eq::Frame frame{sweep.axis};
  // In FP32, a remainder would take as long as the rest of the row. The next row overwrites the excess.
  const auto length = static_cast<int>(sweep.length);
  const int padded = std::is_same_v<RealOf<Eq>, float> ? round_up(length, 16) : length;
  int unphysical = 0;
  for (Index n = 0; n < sweep.rows; ++n) {
    std::array<const RealOf<Eq>*, Eq::variables> from;  // or the compiler takes one load for a gather
    unrolled<Eq::variables>([&]<int V>() {
      from[V] = state + sweep.first + n * sweep.row_stride + frame.template variable<V>() * state_size;
    });
    const auto row = lines + n * sweep.pitch;
    BRINK_INDEPENDENT
    for (int x = 0; x < padded; ++x) {
      typename Eq::State q;
      unrolled<Eq::variables>([&]<int V>() { q[V] = from[V][x]; });
      const typename Eq::Primitives w = equations.primitive(q);
      (row + x).template set<0>(0, q, w);
      (row + x).sound_speed(0) = Value(equations.sound_speed(w));
      unphysical += static_cast<int>(w.has_overshot()) & static_cast<int>(x < length);
    }
  }
  return unphysical == 0;
}

/// Gives every face the linear scheme's flux. The lines have a spare array, and `speeds` is room for another.
template <int R, class Eq, class Value>
BRINK_VECTORISED void linear_faces(Line<Eq, Value, Index> lines, SplittingSpeed<RealOf<Eq>> speed,
                                   Index count, RealOf<Eq>* faces, RealOf<Eq>* speeds) {
  const Index size = lines.array_stride;
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) speeds[i] = speed.of_all_waves(lines + i, R - 1);
  Value* const cell_fluxes = &lines.at(lines.arrays, 0);
  unrolled<Eq::variables>([&]<int V>() {
    BRINK_INDEPENDENT
    for (Index i = 0; i < count + (2 * R - 1) * lines.step; ++i)
      cell_fluxes[i] = copy_of((lines + i).flux(V, 0));
    BRINK_INDEPENDENT
    for (Index i = 0; i < count; ++i)
      faces[V * size + i] = linear_flux<R>(
          lines + i, V, speeds[i], [&](int cell) { return copy_of(cell_fluxes[i + cell * lines.step]); });
  });
}

/// Gives each face that needs better a number above 0.
template <int R, class Eq, class Value>
BRINK_VECTORISED void find_rough(const Eq equations, Line<Eq, Value, Index> lines, Index count,
                                 RealOf<Eq>* rough) {
  BRINK_INDEPENDENT
  for (Index i = 0; i < count + (fives_in_a_stencil<R> - 1) * lines.step; ++i)
    rough[i] = are_rough<RealOf<Eq>>(gauged(equations, lines + i), 0) ? 1 : 0;
  BRINK_INDEPENDENT  // each reads only ahead of what it writes
      for (Index i = 0; i < count; ++i) {
    RealOf<Eq> sum = 0;
    unrolled<fives_in_a_stencil<R>>([&]<int N>() { sum += rough[i + N * lines.step]; });
    rough[i] = sum;
  }
}

template <class Eq, class Waves>
void hybrid_fluxes(const StageInputs<Eq>& inputs, const Stage<RealOf<Eq>>& stage, const Sweep& sweep,
                   const Line<Eq, typename Waves::Value, Index>& lines, RealOf<Eq>* faces) {
  thread_local std::vector<RealOf<Eq>> storage;
  RealOf<Eq>* const room = at_least(storage, sweep.size);
  linear_faces<Waves::width>(lines, inputs.rules.template splitting<RealOf<Eq>>(sweep.axis),
                             sweep.span_of_faces(), faces, room);
  RoughFaces<Eq, Waves> rough(inputs, stage.start, sweep, lines, faces);
  if constexpr (std::is_same_v<RealOf<Eq>, float>) {
    for (Index row = 0; row < sweep.face_rows; ++row) {
      inputs.rough_fluxes.places.for_each_run_among(
          sweep.face_at(inputs.layout, row), sweep.face_length,
          [&](Index x, Index /*number*/, int length) { rough.add(row, x, length); });
    }
  } else {
    find_rough<Waves::width>(inputs.equations, lines, sweep.span_of_faces(), room);
    for (Index row = 0; row < sweep.face_rows; ++row) {
      const RealOf<Eq>* const is_rough = room + row * sweep.pitch;
      for (Index x = 0, end = 0; x < sweep.face_length; x = ++end) {
        while (end < sweep.face_length && is_rough[end] != 0) ++end;
        if (end > x) rough.add(row, x, static_cast<int>(end - x));
      }
    }
  }
  rough.solve();
}

/// With a spare array. They are valid until this thread's next sweep.
template <class Eq, class Value>
Line<Eq, Value, Index> lines_of(const StageInputs<Eq>& inputs, const RealOf<Eq>* state, const Sweep& sweep) {
  using Lines = Line<Eq, Value, Index>;
  thread_local std::vector<Value> storage;
  const Lines lines{.first = at_least(storage, (Lines::arrays + 1) * sweep.size),
                    .step = sweep.step(),
                    .array_stride = sweep.size};
  if (!load_lines(inputs, state, sweep, lines)) {
#pragma omp critical(brink_state_check)
    inputs.clock->check.overshot = 1;
  }
  return lines;
}

/// The faces have an array of the sweep's size for each variable, in their frame.
template <class Eq, class Waves>
void fluxes_by_face(const StageInputs<Eq>& inputs, const Stage<RealOf<Eq>>& stage, const Sweep& sweep,
                    RealOf<Eq>* faces) {
  const auto lines = lines_of<Eq, typename Waves::Value>(inputs, stage.input, sweep);
  if (inputs.rules.spares_smooth_faces()) return hybrid_fluxes<Eq, Waves>(inputs, stage, sweep, lines, faces);

  const WaveKinds<Eq> kinds = wave_kinds<Eq>(inputs.rules.scheme.variables);
  const Index span = sweep.span_of_faces();
  for (Index first = 0; first < span; first += batch_capacity) {
    const auto count = static_cast<int>(smaller<Index>(batch_capacity, span - first));
    solve_faces<Eq>(Waves(inputs.equations, inputs.rules, sweep.axis), kinds, lines + first, count,
                    faces + first, sweep.size);
  }
  if (inputs.rules.scheme.positivity) limit_faces<Eq>(inputs, stage.start, sweep, faces);
}

}  // namespace brink::solver::cpu
