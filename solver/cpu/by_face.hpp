// The fluxes of every scheme but the paper's through the faces of a sweep, on the CPU. The faces that need
// WENO are gathered in batches, so that every loop runs along contiguous memory and vectorises.
#pragma once

#include <atomic>

#include "solver/cpu/tiles.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/runge_kutta.hpp"

namespace brink::solver::cpu {

/// Returns whether all cells are physical.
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
      unphysical += w.is_physical() ? 0 : 1;
    }
  }
  return unphysical == 0;
}

/// Gives every face the linear scheme's flux, and 1 in `rough` if it needs better.
template <int R, int Dim, class Value>
BRINK_VECTORISED void linear_faces(Line<Dim, Value, Index> lines, SplittingSpeed speed, Index count,
                                   double* faces, double* rough) {
  const Index size = lines.array_stride;
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) rough[i] = speed.of_all_waves(lines + i, R - 1);
  unrolled<Dim + 2>([&]<int V>() {
    BRINK_INDEPENDENT
    for (Index i = 0; i < count; ++i) faces[V * size + i] = linear_flux<R>(lines + i, V, rough[i]);
  });
  BRINK_INDEPENDENT
  for (Index i = 0; i < count; ++i) rough[i] = is_rough<R>(lines + i) ? 1 : 0;
}

/// Some faces' stencils, side by side.
template <int Dim, class Waves>
class FaceBatch {
 public:
  using Value = Waves::Value;
  using Lines = Line<Dim, Value, Index>;

  FaceBatch(const System& system, int axis, const Lines& lines, double* faces)
      : system_(&system), axis_(axis), lines_(lines), faces_(faces) {}

  /// `lower` points into qⁿ, at the cell below the face.
  void add(Index face, const double* lower) {
    numbers_[count_] = face;
    lower_[count_] = lower;
    if (++count_ == capacity) finish();
  }

  void finish() {
    if (count_ == 0) return;
    gather();
    solve();
    if (system_->scheme.positivity) limit();
    for (int slot = 0; slot < Dim + 2; ++slot) {
      for (int n = 0; n < count_; ++n)
        faces_[slot * lines_.array_stride + numbers_[n]] = fluxes_[slot * capacity + n];
    }
    count_ = 0;
  }

 private:
  static constexpr int capacity = 48;
  static constexpr int cells = 2 * Waves::width;
  static constexpr FaceFrame<Dim> as_stored{0};

  Line<Dim, Value, int> stencil(int n) { return {stencils_.data() + n, capacity, cells * capacity}; }

  /// A whole number of vectors, so that no loop has a slow remainder.
  [[nodiscard]] int padded_count() const { return round_up(count_, 8); }

  void gather() {
    std::fill(numbers_.begin() + count_, numbers_.end(), numbers_[0]);
    std::fill(lower_.begin() + count_, lower_.end(), lower_[0]);
    const int count = padded_count();
    for (int array = 0; array < Lines::arrays; ++array) {
      for (int n = 0; n < count; ++n) {
        const Lines from = lines_ + numbers_[n];
        unrolled<cells>([&]<int J>() { stencil(n).at(array, J) = from.at(array, J); });
      }
    }
  }

  RoeAverage<Dim> average(int n) const {
    RoeAverage<Dim> mean{.sound_speed = means_[Dim][n], .inverse_sound_speed = means_[Dim + 1][n]};
    unrolled<Dim>([&]<int D>() { mean.velocity[D] = means_[D][n]; });
    return mean;
  }

  BRINK_VECTORISED void solve() {
    const auto waves = wave_flux<Waves>(*system_, axis_);
    const int count = padded_count();
    BRINK_INDEPENDENT
    for (int n = 0; n < count; ++n) {
      const RoeAverage<Dim> mean = waves.average(stencil(n));
      unrolled<Dim>([&]<int D>() { means_[D][n] = mean.velocity[D]; });
      means_[Dim][n] = mean.sound_speed;
      means_[Dim + 1][n] = mean.inverse_sound_speed;
    }
    // Until the last loop, the fluxes hold the waves' strengths.
    for (int wave = 0; wave < Dim + 2; ++wave) {
      const WaveKind<Dim> kind = waves.kind(wave);
      BRINK_INDEPENDENT
      for (int n = 0; n < count; ++n)
        fluxes_[wave * capacity + n] = waves.strength(stencil(n), average(n), kind);
    }
    BRINK_INDEPENDENT
    for (int n = 0; n < count; ++n)
      as_stored.store(&fluxes_[n], capacity,
                      waves.flux(stencil(n), average(n), as_stored.load(&fluxes_[n], capacity)));
  }

  BRINK_VECTORISED void limit() {
    const FluxLimiter<Dim> limited(*system_, axis_);
    const Layout& layout = system_->layout;
    const FaceFrame<Dim> frame{axis_};
    const int count = padded_count();
    std::array<double, std::size_t{capacity} * (Dim + 2)> below;
    std::array<double, std::size_t{capacity} * (Dim + 2)> above;
    for (int n = 0; n < count; ++n) {
      as_stored.store(&below[n], capacity, frame.load(lower_[n], layout.size));
      as_stored.store(&above[n], capacity, frame.load(lower_[n] + layout.stride[axis_], layout.size));
    }
    BRINK_INDEPENDENT
    for (int n = 0; n < count; ++n) {
      as_stored.store(&fluxes_[n], capacity,
                      limited(as_stored.load(&fluxes_[n], capacity), as_stored.load(&below[n], capacity),
                              as_stored.load(&above[n], capacity)));
    }
  }

  const System* system_;
  int axis_;
  Lines lines_;
  double* faces_;
  int count_ = 0;
  std::array<Index, capacity> numbers_;
  std::array<const double*, capacity> lower_;
  alignas(64) std::array<Value, std::size_t{capacity} * cells * Lines::arrays> stencils_;
  alignas(64) std::array<std::array<double, capacity>, Dim + 2> means_;
  alignas(64) std::array<double, std::size_t{capacity} * (Dim + 2)> fluxes_;
};

/// The faces have an array of the sweep's size for each variable, in their frame.
template <int Dim, class Waves>
void fluxes_by_face(const System& system, const Stage& stage, const Sweep& sweep, double* faces) {
  using Lines = Line<Dim, typename Waves::Value, Index>;
  thread_local std::vector<typename Waves::Value> storage;
  thread_local std::vector<double> roughness;
  const Lines lines{.first = at_least(storage, Lines::arrays * sweep.size),
                    .step = sweep.step(),
                    .array_stride = sweep.size};
  if (!load_lines(system, stage.input, sweep, lines))
    std::atomic_ref(system.clock->check.overshot).store(1, std::memory_order_relaxed);

  double* const rough = system.spares_smooth_faces() ? at_least(roughness, sweep.size) : nullptr;
  if (rough != nullptr)
    linear_faces<Waves::width>(lines, splitting_speed(system, sweep.axis), sweep.span_of_faces(), faces,
                               rough);
  FaceBatch<Dim, Waves> batch(system, sweep.axis, lines, faces);
  for (Index row = 0; row < sweep.face_rows; ++row) {
    const Index first = row * sweep.pitch;
    const double* const lower = stage.start + sweep.lower + row * sweep.row_stride;
    for (Index x = 0; x < sweep.face_length; ++x) {
      if (rough == nullptr || rough[first + x] != 0) batch.add(first + x, lower + x);
    }
  }
  batch.finish();
}

}  // namespace brink::solver::cpu
