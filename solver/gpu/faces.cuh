// The fluxes through a tile's faces across one axis, on the GPU. A whole block calls each function, and
// `first` points into a state, at the tile's first cell.
#pragma once

#include "solver/gpu/tiles.cuh"
#include "solver/scheme/face_flux.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/system.hpp"

namespace brink::solver::cuda {

/// In shared memory.
template <class T, class Value>
struct Fluxes {
  double* faces;
  Value* forward;
  Value* backward;

  __device__ explicit Fluxes(double* shared)
      : faces(shared),
        forward(reinterpret_cast<Value*>(shared + T::face_size)),
        backward(forward + T::split_size) {}
};

template <class Splitting, class T>
__device__ void split_tile(const System& system, const double* first, const Patch<T>& patch, int axis,
                           Fluxes<T, typename Splitting::Value> fluxes) {
  constexpr int dimensions = T::dimensions;
  constexpr unsigned rows = T::edge + 2 * T::halo;
  constexpr unsigned items = rows * T::lines;
  constexpr int rounds = divide_up<int>(items, T::threads);
  // All of a thread's loads are in flight together.
  std::array<Conserved<dimensions>, rounds> q;
  unrolled<rounds>([&]<int N>() {
    const auto [row, line] = T::template item<rows>(min(threadIdx.x + N * T::threads, items - 1), axis);
    q[N] = system.layout.load<dimensions>(first, patch.offset(axis, row - T::halo, line));
  });
  const double speed = system.clock->splitting_speed[axis];
  unrolled<rounds>([&]<int N>() {
    const unsigned number = threadIdx.x + N * T::threads;
    if (N == rounds - 1 && number >= items) return;
    const auto [row, line] = T::template item<rows>(number, axis);
    const int to = row * T::pitch + line;
    Splitting::template split<dimensions>(q[N], system.gamma, axis, speed, fluxes.forward + to,
                                          fluxes.backward + to, T::lines);
  });
}

/// Reconstructs the faces from row `First` on. A thread takes a run of faces in one column, which share their
/// loads and differences; what is left over is taken singly.
template <class FaceFlux, int Run, int First = 0, class T>
__device__ void faces_by_variable(Fluxes<T, SplitValue<FaceFlux>> fluxes) {
  constexpr int runs = (T::edge + 1 - First) / Run;
#pragma unroll 1
  for (unsigned item = threadIdx.x; item < runs * T::row; item += T::threads) {
    const unsigned first = (First + item / T::row * Run) * T::pitch + item % T::row;
    std::array<double, Run> flux;
    unrolled<Run>([&]<int N>() {
      const unsigned at = first + N * T::pitch;
      flux[N] = FaceFlux::at(fluxes.forward + at, fluxes.backward + at, T::pitch);
    });
    unrolled<Run>([&]<int N>() { fluxes.faces[first + N * T::pitch] = flux[N]; });
  }
  if constexpr (First + runs * Run <= T::edge) faces_by_variable<FaceFlux, 1, First + runs * Run>(fluxes);
}

/// Shares out whole faces. It calls visit(at, lower, upper) with each one's place in shared memory, and the
/// states beside it in its frame.
template <class T, class Visit>
__device__ void for_each_face(const Layout& layout, const double* first, const Patch<T>& patch, int axis,
                              const Visit& visit) {
  constexpr unsigned rows = T::edge + 1;
  const FaceFrame<T::dimensions> frame{axis};
#pragma unroll 1
  for (unsigned number = threadIdx.x; number < rows * T::lines; number += T::threads) {
    const auto [row, line] = T::template item<rows>(number, axis);
    visit(row * T::pitch + line, frame.load(first + patch.offset(axis, row - 1, line), layout.size),
          frame.load(first + patch.offset(axis, row, line), layout.size));
  }
}

template <class FaceFlux, class T>
__device__ void faces_by_wave(const System& system, const double* first, const Patch<T>& patch, int axis,
                              Fluxes<T, SplitValue<FaceFlux>> fluxes) {
  constexpr int dimensions = T::dimensions;
  const FaceFrame<dimensions> frame{axis};
  const typename FaceFlux::template Stencils<dimensions, int> stencils(frame, fluxes.forward, fluxes.backward,
                                                                       T::pitch, T::lines);
  for_each_face(system.layout, first, patch, axis, [&](int at, const auto& lower, const auto& upper) {
    const auto average = RoeAverage<dimensions>::of(lower, upper, system.gamma);
    Strengths<dimensions> strengths{};
#pragma unroll 1
    for (int wave = 0; wave < dimensions + 2; ++wave) {
      asm volatile("" ::: "memory");  // or the whole stencil is loaded before the loop, and spills
      const WaveKind<dimensions> kind(wave);
      const double strength =
          stencils.strength(at, average.left_eigenvector(kind, system.gamma), average.full_strength(kind));
      // Selecting, not indexing, keeps them in registers.
      unrolled<dimensions + 2>([&]<int W>() { strengths[W] = W == wave ? strength : strengths[W]; });
    }
    frame.store(fluxes.faces + at, T::lines,
                stencils.flux(at, average.sum_right_eigenvectors(strengths, system.gamma)));
  });
}

/// It is not inlined, so that it takes no registers from the sweeps.
template <class T>
__device__ __noinline__ void limit_faces(const System& system, const Block& region, const double* state,
                                         int axis, double* faces) {
  const Patch<T> patch(system.layout, region);
  const FaceFrame<T::dimensions> frame{axis};
  const FluxLimiter<T::dimensions> limited(*system.clock, system.gamma, axis);
  for_each_face(system.layout, state + patch.first, patch, axis,
                [&](int at, const auto& lower, const auto& upper) {
                  frame.store(faces + at, T::lines, limited(frame.load(faces + at, T::lines), lower, upper));
                });
}

}  // namespace brink::solver::cuda
