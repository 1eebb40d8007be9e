#pragma once

#include <cstring>

#include "solver/cpu/face_batch.hpp"

namespace brink::solver::cpu {

/// Gives WENO's flux to some faces of a sweep. They come in runs along x, each of which is copied at once.
template <class Eq, class Waves>
class RoughFaces {
 public:
  using Real = Eq::Real;
  using Batch = FaceBatch<Eq, Waves>;

  RoughFaces(const StageInputs<Eq>& inputs, const Real* start, const Sweep& sweep, const Batch::Lines& lines,
             Real* faces)
      : batch_(inputs, sweep.axis), start_(start), sweep_(sweep), lines_(lines), faces_(faces) {}

  /// Each copy takes a whole piece, and the next overwrites the excess.
  BRINK_VECTORISED void add(Index row, Index x, int length) {
    for (Index first = row * sweep_.pitch + x; length > 0;) {
      const int taken = std::min({length, piece, batch_capacity - count_});
      const auto from = lines_ + first;
      const auto to = batch_.stencil(count_);
      unrolled<Batch::Lines::arrays>([&]<int Array>() {
        unrolled<Batch::cells>([&]<int J>() {
          if (Array < Batch::Lines::arrays_without_sound || J == Waves::lower || J == Waves::lower + 1)
            std::memcpy(&to.at(Array, J), &from.at(Array, J), piece * sizeof(typename Waves::Value));
        });
      });
      for (int n = 0; n < piece; ++n) places_[count_ + n] = static_cast<int>(first) + n;
      first += taken;
      length -= taken;
      count_ += taken;
      if (count_ == batch_capacity) solve();
    }
  }

  /// It must follow the last run too.
  [[gnu::noinline]] BRINK_VECTORISED void solve() {
    if (count_ == 0) return;
    batch_.solve_and_limit(count_, [&](int n) {
      return start_ + sweep_.lower + places_[n] / sweep_.pitch * sweep_.row_stride +
             places_[n] % sweep_.pitch;
    });
    for (int slot = 0; slot < Eq::variables; ++slot) {
      Real* const to = faces_ + slot * sweep_.size;
      for (int n = 0; n < count_; ++n) to[places_[n]] = batch_.fluxes(slot)[n];
    }
    count_ = 0;
  }

 private:
  static constexpr int piece = Batch::lanes / 2;

  Batch batch_;
  const Real* start_;  ///< qⁿ
  Sweep sweep_;
  Batch::Lines lines_;
  Real* faces_;
  std::array<int, batch_capacity + piece> places_;  ///< in the sweep
  int count_ = 0;
};

}  // namespace brink::solver::cpu
