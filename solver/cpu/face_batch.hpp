// WENO for many faces at once. Their stencils lie side by side, so that every loop vectorises.
#pragma once

#include <algorithm>

#include "solver/cpu/limit_faces.hpp"
#include "solver/scheme/wave_flux.hpp"

namespace brink::solver::cpu {

inline constexpr int batch_capacity = 48;

/// WENO at up to a batch of faces whose stencils start at successive places.
template <class Eq, class Waves>
BRINK_VECTORISED void solve_faces(const Waves waves, const WaveKinds<Eq>& kinds,
                                  const Line<Eq, typename Waves::Value, Index> lines, int count,
                                  RealOf<Eq>* fluxes, Index flux_stride) {
  using Value = Waves::Value;
  constexpr int cells = 2 * Waves::width;
  alignas(64) std::array<std::array<RealOf<Eq>, batch_capacity>, Eq::Average::size> means;
  alignas(64) std::array<Value, std::size_t{cells} * batch_capacity> energies;
  const auto average = [&](int n) {
    typename Eq::Average mean;
    unrolled<Eq::Average::size>([&]<int N>() { mean.template number<N>() = means[N][n]; });
    return mean;
  };
  BRINK_INDEPENDENT
  for (int n = 0; n < count; ++n) {
    typename Eq::Average mean = waves.average(lines + n);
    unrolled<Eq::Average::size>([&]<int N>() { means[N][n] = mean.template number<N>(); });
    const auto relative = Waves::relative_energies(lines + n, mean);
    unrolled<cells>([&]<int J>() { energies[J * batch_capacity + n] = copy_of(relative[J]); });
  }
  // Until the last loop, the fluxes hold the waves' strengths.
  for (int wave = 0; wave < Eq::variables; ++wave) {
    const typename Eq::Wave kind = kinds[wave];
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
    as_stored<Eq>.store(fluxes + n, flux_stride,
                        waves.flux(lines + n, average(n), as_stored<Eq>.load(fluxes + n, flux_stride)));
}

/// Room for the stencils and the fluxes of a batch of faces.
template <class Eq, class Waves>
class FaceStencils {
 public:
  using Real = Eq::Real;
  using Lines = Line<Eq, typename Waves::Value, Index>;
  static constexpr int cells = 2 * Waves::width;
  /// Each array of stencils may be overrun by that many.
  static constexpr int lanes = 64 / sizeof(Real);

  /// A whole number of vectors, so that no loop has a slow remainder. The last stencil fills the rest.
  static int padded(int count) { return round_up(count, lanes); }

  Lines stencil(int n) { return {stencils_.data() + n, pitch, Index{cells} * pitch}; }
  [[nodiscard]] const Real* fluxes(int slot) const { return &fluxes_[slot * batch_capacity]; }
  [[nodiscard]] Eq::State flux(int n) const { return as_stored<Eq>.load(&fluxes_[n], batch_capacity); }
  void set_flux(int n, const Eq::State& value) { as_stored<Eq>.store(&fluxes_[n], batch_capacity, value); }

  void solve(const Waves& waves, const WaveKinds<Eq>& kinds, int count) {
    if (count < padded(count)) {
      for (auto row = stencils_.begin(); row != stencils_.end(); row += pitch)
        std::fill_n(row + count, lanes, row[count - 1]);
    }
    solve_faces<Eq>(waves, kinds, stencil(0), padded(count), fluxes_.data(), batch_capacity);
  }

 private:
  static constexpr int pitch = batch_capacity + lanes;

  alignas(64) std::array<typename Waves::Value, std::size_t{pitch} * cells * Lines::arrays> stencils_;
  alignas(64) std::array<Real, std::size_t{batch_capacity} * Eq::variables> fluxes_;
};

/// Some of the hybrid scheme's rough faces across one axis.
template <class Eq, class Waves>
class FaceBatch : public FaceStencils<Eq, Waves> {
 public:
  using Real = Eq::Real;

  FaceBatch(const StageInputs<Eq>& inputs, int axis)
      : inputs_(&inputs), axis_(axis), kinds_(wave_kinds<Eq>(inputs.rules.scheme.variables)) {}

  /// `lower(n)` points into qⁿ, at the cell below a face.
  template <class Lower>
  void solve_and_limit(int count, const Lower& lower) {
    this->solve(Waves(inputs_->equations, inputs_->rules, axis_), kinds_, count);
    if (inputs_->rules.scheme.positivity) limit(count, lower);
  }

 private:
  BRINK_VECTORISED void find_doubts(int count, std::array<Real, batch_capacity>& doubts) {
    const Eq equations = inputs_->equations;
    BRINK_INDEPENDENT
    for (int n = 0; n < count; ++n)
      doubts[n] = is_doubtful(equations, this->flux(n), this->stencil(n), Waves::lower) ? 1 : 0;
  }

  template <class Lower>
  BRINK_VECTORISED void limit(int count, const Lower& lower) {
    std::array<Real, batch_capacity> doubts;
    find_doubts(this->padded(count), doubts);
    const FluxLimiter<Eq> limiter(inputs_->equations, inputs_->rules, axis_);
    const Layout& layout = inputs_->layout;
    const typename Eq::Frame frame{axis_};
    for (int n = 0; n < count; ++n) {
      if (doubts[n] == 0) continue;
      this->set_flux(n, limiter.limited(this->flux(n), frame.load(lower(n), layout.size),
                                        frame.load(lower(n) + layout.stride[axis_], layout.size)));
    }
  }

  const StageInputs<Eq>* inputs_;
  int axis_;
  WaveKinds<Eq> kinds_;
};

}  // namespace brink::solver::cpu
