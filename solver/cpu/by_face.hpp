// The fluxes of every scheme but the paper's through the faces of a sweep, on the CPU. The faces that need
// WENO are gathered in batches, so that every loop runs along contiguous memory and vectorises.
#pragma once

#include "solver/cpu/limit_faces.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/runge_kutta.hpp"

namespace brink::solver::cpu {

/// Returns whether no cell has overshot.
template <int Dim, class Value>
BRINK_VECTORISED bool load_lines(const System& system, const double* state, const Sweep sweep,
                                 Line<Dim, Value, Index> lines) {
  const Index state_size = system.layout.size;
  const double gamma = system.gamma;
  const FaceFrame<Dim> frame{sweep.axis};
  Index unphysical = 0;
  for (Index n = 0; n < sweep.rows; ++n) {
    const double* const from = state + sweep.first + n * sweep.row_stride;
    const auto row = lines + n * sweep.pitch;
    BRINK_INDEPENDENT
    for (Index x = 0; x < sweep.length; ++x) {
      const Conserved<Dim> q = frame.load(from + x, state_size);
      const Primitive<Dim> w = to_primitive<Dim>(q, gamma);
      (row + x).template set<0>(0, q, w);
      (row + x).sound_speed(0) = Value(w.sound_speed(gamma));
      unphysical += w.has_overshot() ? 1 : 0;
    }
  }
  return unphysical == 0;
}

/// Gives every face the linear scheme's flux, and a number above 0 in `rough` if it needs better. The lines
/// have a spare array.
template <int R, int Dim, class Value>
BRINK_VECTORISED void linear_faces(Line<Dim, Value, Index> lines, SplittingSpeed speed, Index count,
                                   double* faces, double* rough) {
  const Index size = lines.array_stride;
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) rough[i] = speed.of_all_waves(lines + i, R - 1);
  Value* const cell_fluxes = &lines.at(lines.arrays, 0);
  unrolled<Dim + 2>([&]<int V>() {
    BRINK_INDEPENDENT
    for (Index i = 0; i < count + (2 * R - 1) * lines.step; ++i)
      cell_fluxes[i] = copy_of((lines + i).flux(V, 0));
    BRINK_INDEPENDENT
    for (Index i = 0; i < count; ++i)
      faces[V * size + i] = linear_flux<R>(
          lines + i, V, rough[i], [&](int cell) { return copy_of(cell_fluxes[i + cell * lines.step]); });
  });
  BRINK_INDEPENDENT
  for (Index i = 0; i < count + (fives_in_a_stencil<R> - 1) * lines.step; ++i)
    rough[i] = are_rough(lines + i, 0) ? 1 : 0;
  BRINK_INDEPENDENT  // each reads only ahead of what it writes
      for (Index i = 0; i < count; ++i) {
    double sum = 0;
    unrolled<fives_in_a_stencil<R>>([&]<int N>() { sum += rough[i + N * lines.step]; });
    rough[i] = sum;
  }
}

inline constexpr int batch_capacity = 48;

/// WENO at up to a batch of faces whose stencils start at successive places.
template <int Dim, class Waves>
BRINK_VECTORISED void solve_faces(const Waves waves, const WaveKinds<Dim>& kinds,
                                  const Line<Dim, typename Waves::Value, Index> lines, int count,
                                  double* fluxes, Index flux_stride) {
  using Value = Waves::Value;
  constexpr int cells = 2 * Waves::width;
  alignas(64) std::array<std::array<double, batch_capacity>, Dim + 2> means;
  alignas(64) std::array<Value, std::size_t{cells} * batch_capacity> energies;
  const auto average = [&](int n) {
    RoeAverage<Dim> mean{.sound_speed = means[Dim][n], .inverse_sound_speed = means[Dim + 1][n]};
    unrolled<Dim>([&]<int D>() { mean.velocity[D] = means[D][n]; });
    return mean;
  };
  BRINK_INDEPENDENT
  for (int n = 0; n < count; ++n) {
    const RoeAverage<Dim> mean = waves.average(lines + n);
    unrolled<Dim>([&]<int D>() { means[D][n] = mean.velocity[D]; });
    means[Dim][n] = mean.sound_speed;
    means[Dim + 1][n] = mean.inverse_sound_speed;
    const auto relative = Waves::relative_energies(lines + n, mean);
    unrolled<cells>([&]<int J>() { energies[J * batch_capacity + n] = copy_of(relative[J]); });
  }
  // Until the last loop, the fluxes hold the waves' strengths.
  for (int wave = 0; wave < Dim + 2; ++wave) {
    const WaveKind<Dim> kind = kinds[wave];
    const Value* const measure = kind.takes_relative_energy ? energies.data() : &lines.at(kind.slot, 0);
    const Index step = kind.takes_relative_energy ? batch_capacity : lines.step;
    BRINK_INDEPENDENT
    for (int n = 0; n < count; ++n) {
      typename Waves::Stencil own;
      unrolled<cells>([&]<int J>() { own[J] = copy_of(measure[n + J * step]); });
      fluxes[wave * flux_stride + n] = waves.strength(lines + n, own, average(n), kind);
    }
  }
  BRINK_INDEPENDENT
  for (int n = 0; n < count; ++n)
    as_stored<Dim>.store(fluxes + n, flux_stride,
                         waves.flux(lines + n, average(n), as_stored<Dim>.load(fluxes + n, flux_stride)));
}

/// Some rough faces' stencils, side by side.
template <int Dim, class Waves>
class FaceBatch {
 public:
  using Value = Waves::Value;
  using Lines = Line<Dim, Value, Index>;

  FaceBatch(const System& system, int axis, const Lines& lines, double* faces)
      : system_(&system),
        axis_(axis),
        kinds_(wave_kinds<Dim>(system.scheme.variables)),
        lines_(lines),
        faces_(faces) {}

  /// `lower` points into qⁿ, at the cell below the face.
  void add(Index face, const double* lower) {
    numbers_[count_] = face;
    lower_[count_] = lower;
    if (++count_ == capacity) finish();
  }

  void finish() {
    if (count_ == 0) return;
    gather();
    solve_faces<Dim>(wave_flux<Waves>(*system_, axis_), kinds_, stencil(0), padded_count(), fluxes_.data(),
                     capacity);
    if (system_->scheme.positivity) limit();
    for (int slot = 0; slot < Dim + 2; ++slot) {
      for (int n = 0; n < count_; ++n)
        faces_[slot * lines_.array_stride + numbers_[n]] = fluxes_[slot * capacity + n];
    }
    count_ = 0;
  }

 private:
  static constexpr int capacity = batch_capacity;
  static constexpr int cells = 2 * Waves::width;

  Lines stencil(int n) { return {stencils_.data() + n, capacity, Index{cells} * capacity}; }

  /// A whole number of vectors, so that no loop has a slow remainder.
  [[nodiscard]] int padded_count() const { return round_up(count_, 8); }

  void gather() {
    std::fill(numbers_.begin() + count_, numbers_.end(), numbers_[0]);
    const int count = padded_count();
    for (int array = 0; array < Lines::arrays; ++array) {
      for (int n = 0; n < count; ++n) {
        const Lines from = lines_ + numbers_[n];
        unrolled<cells>([&]<int J>() { stencil(n).at(array, J) = from.at(array, J); });
      }
    }
  }

  BRINK_VECTORISED void find_doubts(std::array<double, capacity>& doubts) {
    const double gamma = system_->gamma;
    const int count = padded_count();
    BRINK_INDEPENDENT
    for (int n = 0; n < count; ++n)
      doubts[n] =
          is_doubtful<Dim>(as_stored<Dim>.load(&fluxes_[n], capacity), stencil(n), Waves::lower, gamma) ? 1
                                                                                                        : 0;
  }

  BRINK_VECTORISED void limit() {
    std::array<double, capacity> doubts;
    find_doubts(doubts);
    const FluxLimiter<Dim> limiter(*system_, axis_);
    const Layout& layout = system_->layout;
    const FaceFrame<Dim> frame{axis_};
    for (int n = 0; n < count_; ++n) {
      if (doubts[n] == 0) continue;
      as_stored<Dim>.store(
          &fluxes_[n], capacity,
          limiter.limited(as_stored<Dim>.load(&fluxes_[n], capacity), frame.load(lower_[n], layout.size),
                          frame.load(lower_[n] + layout.stride[axis_], layout.size)));
    }
  }

  const System* system_;
  int axis_;
  WaveKinds<Dim> kinds_;
  Lines lines_;
  double* faces_;
  int count_ = 0;
  std::array<Index, capacity> numbers_;
  std::array<const double*, capacity> lower_;
  alignas(64) std::array<Value, std::size_t{capacity} * cells * Lines::arrays> stencils_;
  alignas(64) std::array<double, std::size_t{capacity} * (Dim + 2)> fluxes_;
};

template <int Dim, class Waves>
void hybrid_fluxes(const System& system, const Stage& stage, const Sweep& sweep,
                   const Line<Dim, typename Waves::Value, Index>& lines, double* faces) {
  thread_local std::vector<double> storage;
  double* const rough = at_least(storage, sweep.size);
  linear_faces<Waves::width>(lines, splitting_speed(system, sweep.axis), sweep.span_of_faces(), faces, rough);
  FaceBatch<Dim, Waves> batch(system, sweep.axis, lines, faces);
  for (Index row = 0; row < sweep.face_rows; ++row) {
    const Index first = row * sweep.pitch;
    const double* const lower = stage.start + sweep.lower + row * sweep.row_stride;
    for (Index x = 0; x < sweep.face_length; ++x) {
      if (rough[first + x] != 0) batch.add(first + x, lower + x);
    }
  }
  batch.finish();
}

/// The faces have an array of the sweep's size for each variable, in their frame.
template <int Dim, class Waves>
void fluxes_by_face(const System& system, const Stage& stage, const Sweep& sweep, double* faces) {
  using Lines = Line<Dim, typename Waves::Value, Index>;
  thread_local std::vector<typename Waves::Value> storage;
  const Lines lines{.first = at_least(storage, (Lines::arrays + 1) * sweep.size),
                    .step = sweep.step(),
                    .array_stride = sweep.size};
  if (!load_lines(system, stage.input, sweep, lines)) {
#pragma omp critical(brink_state_check)
    system.clock->check.overshot = 1;
  }
  if (system.spares_smooth_faces()) return hybrid_fluxes<Dim, Waves>(system, stage, sweep, lines, faces);

  const WaveKinds<Dim> kinds = wave_kinds<Dim>(system.scheme.variables);
  const Index span = sweep.span_of_faces();
  for (Index first = 0; first < span; first += batch_capacity) {
    const auto count = static_cast<int>(smaller<Index>(batch_capacity, span - first));
    solve_faces<Dim>(wave_flux<Waves>(system, sweep.axis), kinds, lines + first, count, faces + first,
                     sweep.size);
  }
  if (system.scheme.positivity) limit_faces<Dim>(system, stage.start, sweep, faces);
}

}  // namespace brink::solver::cpu
