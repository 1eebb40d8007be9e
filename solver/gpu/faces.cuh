// The fluxes through a tile's faces, on the GPU. A whole block calls each function.
#pragma once

#include <cstdint>

#include "solver/gpu/lines.cuh"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"

namespace brink::solver::cuda {

/// A thread runs along one variable of one line, with the stencil in registers, so that successive faces
/// share their split fluxes, differences and curvatures. Each flux replaces a cell that the run has left
/// behind.
template <class FaceFlux, int Unroll, class Cells>
__device__ void run_by_variable(const Cells& line, int slot, const FaceFlux& formula) {
  constexpr int cells = 2 * FaceFlux::width;
  std::array<typename FaceFlux::Value, cells> forward{};
  std::array<typename FaceFlux::Value, cells> backward{};
  const auto take_in = [&](int position) {
    unrolled<cells - 1>([&]<int J>() {
      forward[J] = forward[J + 1];
      backward[J] = backward[J + 1];
    });
    const auto parts = formula.split_cell(line.flux(slot, position), line.at(slot, position));
    forward.back() = parts.forward;
    backward.back() = parts.backward;
  };
  unrolled<cells - 1>([&]<int J>() { take_in(J); });
#pragma unroll Unroll
  for (int face = 0; face < faces_in_a_line; ++face) {
    take_in(face + cells - 1);
    line.at(slot, face) = formula.at(forward.data(), backward.data());
  }
}

/// Likewise for the linear scheme. The stores come last, or they would keep the faces from sharing their
/// loads.
template <int R, class Cells, class Out>
__device__ void run_linear(const Cells& line, int slot, const SplittingSpeed& speed, const Out& faces) {
  std::array<double, faces_in_a_line> fluxes;
  unrolled<faces_in_a_line>([&]<int N>() {
    fluxes[N] = linear_flux<R>(line + N * pitch, slot, speed.of_all_waves(line, N + R - 1));
  });
  unrolled<faces_in_a_line>([&]<int N>() { faces.at(slot, N, lane()) = fluxes[N]; });
}

/// The faces that need WENO. All threads share them out, or those with smooth lines would idle.
struct FaceList {
  unsigned count;
  std::array<std::uint16_t, faces_in_a_line * line_count> numbers;  ///< face × line_count + line

  template <int Dim, int R, class Stored>
  __device__ void gather(const Stored& lines, int length, bool only_rough) {
    for (int face = warp(); face < faces_in_a_line; face += Dim + 2) {
      const bool wanted =
          length > 0 && face <= length && (!only_rough || is_rough<R>(lines.line(lane(), face)));
      const unsigned lanes = __ballot_sync(~0U, wanted);
      if (lanes == 0) continue;
      unsigned first = 0;
      if (lane() == 0) first = atomicAdd(&count, __popc(lanes));
      first = __shfl_sync(~0U, first, 0);
      if (wanted) numbers[first + __popc(lanes & ((1U << lane()) - 1))] = face * line_count + lane();
    }
  }
};

/// `start` points into qⁿ, at the tile's first cell.
template <int Dim>
__device__ Conserved<Dim> limited(const System& system, const double* start, const Course& course, int face,
                                  const Conserved<Dim>& flux) {
  const FaceFrame<Dim> frame{course.axis};
  const double* const upper = start + course.start + face * course.step;
  return FluxLimiter<Dim>(system, course.axis)(flux, frame.load(upper - course.step, system.layout.size),
                                               frame.load(upper, system.layout.size));
}

template <int Dim, class Waves, class Stored, class Out>
__device__ void solve_listed(const System& system, const double* start, const Tile<Dim>& tile,
                             const Stored& lines, const FaceList& list, const Out& faces) {
#pragma unroll 1
  for (unsigned n = threadIdx.x; n < list.count; n += threads<Dim>) {
    const int face = list.numbers[n] / line_count;
    const int number = list.numbers[n] % line_count;
    const auto line = lines.line(number, face);
    const auto waves = wave_flux<Waves>(system, tile.course(number).axis);
    const RoeAverage<Dim> average = waves.average(line);
    Strengths<Dim> strengths{};
#pragma unroll 1
    for (int wave = 0; wave < Dim + 2; ++wave) {
      asm volatile("" ::: "memory");  // or the whole stencil is loaded before the loop, and spills
      const double strength = waves.strength(line, average, waves.kind(wave));
      // Selecting, not indexing, keeps them in registers.
      unrolled<Dim + 2>([&]<int W>() { strengths[W] = W == wave ? strength : strengths[W]; });
    }
    Conserved<Dim> flux = waves.flux(line, average, strengths);
    if (system.scheme.positivity) flux = limited<Dim>(system, start, tile.course(number), face, flux);
    unrolled<Dim + 2>([&]<int V>() { faces.at(V, face, number) = flux[V]; });
  }
}

/// It is not inlined, so that it takes no registers from the runs.
template <int Dim, class Out>
__device__ __noinline__ void limit_all(const System& system, const double* start, Course course, Out faces) {
  for (int face = warp(); course.length > 0 && face <= course.length; face += Dim + 2) {
    Conserved<Dim> flux;
    unrolled<Dim + 2>([&]<int V>() { flux[V] = faces.at(V, face, lane()); });
    flux = limited<Dim>(system, start, course, face, flux);
    unrolled<Dim + 2>([&]<int V>() { faces.at(V, face, lane()) = flux[V]; });
  }
}

}  // namespace brink::solver::cuda
