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
  constexpr int lead = 2 * FaceFlux::width - 1;
  typename FaceFlux::Stencil forward;
  typename FaceFlux::Stencil backward;
  typename FaceFlux::Value waiting{};  // the forward stencil is a cell behind
  const auto take_in = [&](int position) {
    const auto parts = formula.split_cell(line.flux(slot, position), line.at(slot, position));
    forward.take_in(waiting);
    backward.take_in(parts.backward);
    waiting = parts.forward;
  };
  unrolled<lead>([&]<int J>() { take_in(J); });
#pragma unroll Unroll
  for (int face = 0; face < faces_in_a_line; ++face) {
    take_in(face + lead);
    line.at(slot, face) = formula.joined(forward.template at_face<weno::Wind::forward>(),
                                         backward.template at_face<weno::Wind::backward>());
  }
}

/// Likewise for the linear scheme, at the faces without a bit in `listed`. The stores come last, or they
/// would keep the faces from sharing their loads.
template <int R, class Cells, class Out>
__device__ void run_linear(const Cells& line, int slot, const SplittingSpeed& speed, unsigned listed,
                           const Out& faces) {
  std::array<double, faces_in_a_line> fluxes;
  unrolled<faces_in_a_line>([&]<int N>() {
    fluxes[N] = linear_flux<R>(line + N * pitch, slot, speed.of_all_waves(line, N + R - 1),
                               [&](int cell) { return line.flux(slot, N + cell); });
    settle(fluxes[N]);
  });
  unrolled<faces_in_a_line>([&]<int N>() {
    if ((listed >> N & 1) == 0) faces.at(slot, N, lane()) = fluxes[N];
  });
}

/// The faces that need WENO. All threads share them out, or those with smooth lines would idle.
struct FaceList {
  unsigned count;
  unsigned tasks_taken;
  std::array<unsigned, line_count> of_line;                                      ///< a bit for each face
  std::array<std::uint16_t, std::size_t{faces_in_a_line} * line_count> numbers;  ///< face × line_count + line

  __device__ void clear() {
    if (warp() == 0) of_line[lane()] = 0;
    if (thread() == 0) count = tasks_taken = 0;
  }

  /// By a whole warp, from 0 on.
  __device__ unsigned take_task() {
    return __shfl_sync(~0U, lane() == 0 ? atomicAdd(&tasks_taken, 1) : 0, 0);
  }

  /// Each warp looks at a few successive faces of every line.
  template <int Dim, int R, class Stored>
  __device__ void gather(const Stored& lines, int length, bool only_rough) {
    constexpr int share = divide_up(faces_in_a_line, Dim + 2);
    const int first = smaller(warp() * share, faces_in_a_line - share);
    unsigned rough = ~0U;
    if (only_rough) {
      unsigned fives = 0;
      unrolled<share + fives_in_a_stencil<R> - 1>(
          [&]<int N>() { fives |= are_rough(lines.line(lane(), first), N) ? 1U << N : 0; });
      rough = 0;
      unrolled<fives_in_a_stencil<R>>([&]<int N>() { rough |= fives >> N; });
    }
    const unsigned own = ((1U << share) - 1) << (warp() * share);
    const unsigned wanted =
        length == 0 ? 0 : (rough & ((1U << share) - 1)) << first & own & ((2U << length) - 1);
    const unsigned total = __reduce_add_sync(~0U, __popc(wanted));
    if (total == 0) return;
    atomicOr(&of_line[lane()], wanted);
    unsigned next = __shfl_sync(~0U, lane() == 0 ? atomicAdd(&count, total) : 0, 0);
    unrolled<share>([&]<int N>() {
      const bool is_wanted = (wanted >> (first + N) & 1) != 0;
      const unsigned lanes = __ballot_sync(~0U, is_wanted);
      if (is_wanted) numbers[next + __popc(lanes & ((1U << lane()) - 1))] = (first + N) * line_count + lane();
      next += __popc(lanes);
    });
  }
};

/// `start` points into qⁿ, at the tile's first cell.
template <int Dim>
__device__ Conserved<Dim> limited(const System& system, const double* start, const Course& course, int face,
                                  const Conserved<Dim>& flux) {
  const FaceFrame<Dim> frame{course.axis};
  const double* const upper = start + (course.start + face * course.step);
  return FluxLimiter<Dim>(system, course.axis)
      .limited(flux, frame.load(upper - course.step, system.layout.size),
               frame.load(upper, system.layout.size));
}

/// The face's number is as in a FaceList.
template <int Dim, class Waves, Pass Which, class Stored, class Out>
__device__ void solve_face(const System& system, const WaveKinds<Dim>& kinds, const double* start,
                           const Tile<Dim, Which>& tile, const Stored& lines, unsigned listed, bool is_hybrid,
                           const Out& faces) {
  const auto face = static_cast<int>(listed / line_count);
  const auto number = static_cast<int>(listed % line_count);
  const auto line = lines.line(number, face);
  const auto waves = wave_flux<Waves>(system, tile.course(number).axis);
  const RoeAverage<Dim> average = waves.average(line);
  auto own = Waves::relative_energies(line, average);
  Strengths<Dim> strengths{};
#pragma unroll 1
  for (int wave = 0; wave < Dim + 2; ++wave) {
    const WaveKind<Dim>& kind = kinds[wave];
    if (!kind.takes_relative_energy)
      unrolled<2 * Waves::width>([&]<int J>() { own[J] = line.at(kind.slot, J); });
    asm volatile("" ::: "memory");  // or the whole stencil is held in registers, and spills
    weno::shift_in(strengths, waves.strength(line, own, average, kind));
  }
  Conserved<Dim> flux = waves.flux(line, average, strengths);
  if (system.scheme.positivity && (!is_hybrid || is_doubtful<Dim>(flux, line, Waves::lower, system.gamma)))
    flux = limited<Dim>(system, start, tile.course(number), face, flux);
  unrolled<Dim + 2>([&]<int V>() { faces.at(V, face, number) = flux[V]; });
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

/// Each warp takes some faces of every line. `first` is the place of the tile's first cell.
template <int Dim, class Out>
__device__ __noinline__ void take_wall_fluxes(const System& system, Index first, Course course, Out faces) {
  constexpr int share = divide_up(faces_in_a_line, Dim + 2);
  const int* const along =
      system.walls.face_numbers + course.axis * system.layout.size + first + course.start;
  std::array<int, share> numbers;
  unrolled<share>([&]<int N>() {
    const int face = share * warp() + N;
    // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): a course's offsets fit an int
    numbers[N] = course.length > 0 && face <= course.length ? __ldg(along + face * course.step) : 0;
  });
  __syncthreads();
  unrolled<share>([&]<int N>() {
    if (numbers[N] == 0) return;
    Conserved<Dim> flux;
    unrolled<Dim + 2>([&]<int V>() { flux[V] = __ldg(&system.walls.flux(V, numbers[N])); });
    unrolled<Dim + 2>([&]<int V>() { faces.at(V, share * warp() + N, lane()) = flux[V]; });
  });
  __syncthreads();
}

}  // namespace brink::solver::cuda
