// The fluxes through a tile's faces across one axis, on the CPU. Every inner loop runs along contiguous
// memory, so that it vectorises. `first` points into a state, at the cell below the tile's first face.
#pragma once

#include "solver/cpu/tiles.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/system.hpp"

namespace brink::solver::cpu {

/// A sweep's split fluxes, and its faces'. Each holds one array of the sweep's size for each variable.
template <class Value>
struct Fluxes {
  Value* forward;
  Value* backward;
  double* faces;
};

template <int Dim, class Splitting>
BRINK_VECTORISED void split_tile(const System& system, const double* first, const Sweep& sweep,
                                 Fluxes<typename Splitting::Value> fluxes) {
  const Layout layout = system.layout;
  const double gamma = system.gamma;
  const double speed = system.clock->splitting_speed[sweep.axis];
  const Index length = sweep.cells[0];
  const Index size = sweep.size;
  const double* const corner = first - (layout.halo - 1) * layout.stride[sweep.axis];
  unrolled<Dim>([&]<int Axis>() {
    if (Axis != sweep.axis) return;
    for_each_row(sweep.cells, [&](Index y, Index z) {
      const double* const from = corner + layout.row(y, z);
      const Index to = sweep.row(y, z);
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x) {
        Splitting::template split<Dim>(layout.load<Dim>(from, x), gamma, Axis, speed, fluxes.forward + to + x,
                                       fluxes.backward + to + x, size);
      }
    });
  });
}

template <class FaceFlux>
BRINK_VECTORISED void faces_by_variable(const Sweep& sweep, int variables,
                                        Fluxes<SplitValue<FaceFlux>> fluxes) {
  const Index step = sweep.step();
  const Index count = sweep.size - (2 * FaceFlux::width - 1) * step;
  for (Index first = 0; first < variables * sweep.size; first += sweep.size) {
    BRINK_INDEPENDENT
    for (Index i = first; i < first + count; ++i) {
      fluxes.faces[i] = FaceFlux::at(fluxes.forward + i, fluxes.backward + i, step);
    }
  }
}

/// The Roe averages along one row of faces, each member in an array of its own.
template <int Dim>
class RowOfAverages {
 public:
  void set(Index x, const RoeAverage<Dim>& average) {
    unrolled<Dim>([&]<int D>() { velocity_[D][x] = average.velocity[D]; });
    sound_speed_[x] = average.sound_speed;
    inverse_sound_speed_[x] = average.inverse_sound_speed;
  }
  RoeAverage<Dim> operator[](Index x) const {
    RoeAverage<Dim> average{.sound_speed = sound_speed_[x], .inverse_sound_speed = inverse_sound_speed_[x]};
    unrolled<Dim>([&]<int D>() { average.velocity[D] = velocity_[D][x]; });
    return average;
  }

 private:
  using Row = std::array<double, tile_shape<Dim>[0] + 1>;
  std::array<Row, Dim> velocity_;
  Row sound_speed_;
  Row inverse_sound_speed_;
};

template <int Dim, class FaceFlux>
BRINK_VECTORISED void faces_by_wave(const System& system, const double* first, const Sweep& sweep,
                                    Fluxes<SplitValue<FaceFlux>> fluxes) {
  const Layout layout = system.layout;
  const double gamma = system.gamma;
  const FaceFrame<Dim> frame{sweep.axis};
  const Index across = layout.stride[sweep.axis];
  const Index length = sweep.faces[0];
  const Index size = sweep.size;
  const typename FaceFlux::template Stencils<Dim, Index> stencils(frame, fluxes.forward, fluxes.backward,
                                                                  sweep.step(), size);
  RowOfAverages<Dim> averages;
  for_each_row(sweep.faces, [&](Index y, Index z) {
    const double* const lower = first + layout.row(y, z);
    const Index row = sweep.row(y, z);
    double* const faces = fluxes.faces + row;
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      averages.set(x, RoeAverage<Dim>::of(frame.load(lower + x, layout.size),
                                          frame.load(lower + across + x, layout.size), gamma));
    }
    // Until the last loop, the faces' arrays hold the waves' strengths.
    for (int wave = 0; wave < Dim + 2; ++wave) {
      const WaveKind<Dim> kind(wave);
      BRINK_INDEPENDENT
      for (Index x = 0; x < length; ++x)
        faces[wave * size + x] = stencils.strength(row + x, averages[x].left_eigenvector(kind, gamma),
                                                   averages[x].full_strength(kind));
    }
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      const Strengths<Dim> strengths = FaceFrame<Dim>{0}.load(faces + x, size);
      frame.store(faces + x, size,
                  stencils.flux(row + x, averages[x].sum_right_eigenvectors(strengths, gamma)));
    }
  });
}

template <int Dim>
BRINK_VECTORISED void limit_faces(const System& system, const double* first, const Sweep& sweep,
                                  double* all_faces) {
  const Layout layout = system.layout;
  const FluxLimiter<Dim> limited(*system.clock, system.gamma, sweep.axis);
  const FaceFrame<Dim> frame{sweep.axis};
  const Index across = layout.stride[sweep.axis];
  const Index length = sweep.faces[0];
  const Index size = sweep.size;
  for_each_row(sweep.faces, [&](Index y, Index z) {
    const double* const lower = first + layout.row(y, z);
    double* const faces = all_faces + sweep.row(y, z);
    BRINK_INDEPENDENT
    for (Index x = 0; x < length; ++x) {
      frame.store(faces + x, size,
                  limited(frame.load(faces + x, size), frame.load(lower + x, layout.size),
                          frame.load(lower + across + x, layout.size)));
    }
  });
}

}  // namespace brink::solver::cpu
