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
__device__ void run_linear(const Cells& line, int slot, const SplittingSpeed<double>& speed, unsigned listed,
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
  template <class Eq, int R, class Stored>
  __device__ void gather(const Eq& equations, const Stored& lines, int length, bool only_rough) {
    constexpr int share = divide_up(faces_in_a_line, Eq::variables);
    const int first = smaller(warp() * share, faces_in_a_line - share);
    unsigned rough = ~0U;
    if (only_rough) {
      unsigned fives = 0;
      unrolled<share + fives_in_a_stencil<R> - 1>([&]<int N>() {
        fives |= are_rough<double>(gauged(equations, lines.line(lane(), first)), N) ? 1U << N : 0;
      });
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

/// The cell of qⁿ below a face, or with `above` the other. `start` points at the tile's first cell.
template <class Eq>
__device__ Eq::State start_beside(const Layout& layout, const double* start, const Course& course, int face,
                                  int above) {
  return typename Eq::Frame{course.axis}.load(start + (course.start + (face - 1 + above) * course.step),
                                              layout.size);
}

/// The face's number is as in a FaceList.
template <class Eq, class Waves, Pass Which, class Stored, class Out>
__device__ void solve_face(const StageInputs<Eq>& inputs, const WaveKinds<Eq>& kinds, const double* start,
                           const Tile<Eq::dimensions, Which>& tile, const Stored& lines, unsigned listed,
                           bool is_hybrid, const Out& faces) {
  const auto face = static_cast<int>(listed / line_count);
  const auto number = static_cast<int>(listed % line_count);
  const auto line = lines.line(number, face);
  const int axis = tile.course(number).axis;
  auto flux = Waves(inputs.equations, inputs.rules, axis).template whole_flux<LineIn::memory>(line, kinds);
  keep_positive<Waves::width>(flux, inputs.equations, inputs.rules, is_hybrid, axis, line, [&](int above) {
    return start_beside<Eq>(inputs.layout, start, tile.course(number), face, above);
  });
  unrolled<Eq::variables>([&]<int V>() { faces.at(V, face, number) = flux[V]; });
}

/// It is not inlined, so that it takes no registers from the runs.
template <class Eq, class Out>
__device__ __noinline__ void limit_all(const StageInputs<Eq>& inputs, const double* start, Course course,
                                       Out faces) {
  for (int face = warp(); course.length > 0 && face <= course.length; face += Eq::variables) {
    typename Eq::State flux;
    unrolled<Eq::variables>([&]<int V>() { flux[V] = faces.at(V, face, lane()); });
    flux = FluxLimiter<Eq>(inputs.equations, inputs.rules, course.axis)
               .limited(flux, start_beside<Eq>(inputs.layout, start, course, face, 0),
                        start_beside<Eq>(inputs.layout, start, course, face, 1));
    unrolled<Eq::variables>([&]<int V>() { faces.at(V, face, lane()) = flux[V]; });
  }
}

/// Each warp takes some faces of every line. `first` is the place of the tile's first cell.
template <class Eq, class Out>
__device__ __noinline__ void take_wall_fluxes(const StageInputs<Eq>& inputs, Index first, Course course,
                                              Out faces) {
  constexpr int share = divide_up(faces_in_a_line, Eq::variables);
  const Listed& listed = inputs.walls.fluxes;
  const Index along = course.axis * inputs.layout.size + first + course.start;
  std::array<int, share> numbers;
  unrolled<share>([&]<int N>() {
    const int face = share * warp() + N;
    // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): a course's offsets fit an int
    const Index place = along + face * course.step;
    numbers[N] =
        course.length > 0 && face <= course.length ? listed.places.number_of(place) : PlaceSet::absent;
  });
  __syncthreads();
  unrolled<share>([&]<int N>() {
    if (numbers[N] == PlaceSet::absent) return;
    typename Eq::State flux;
    unrolled<Eq::variables>([&]<int V>() { flux[V] = __ldg(&listed.at<double>(V, numbers[N])); });
    unrolled<Eq::variables>([&]<int V>() { faces.at(V, share * warp() + N, lane()) = flux[V]; });
  });
  __syncthreads();
}

}  // namespace brink::solver::cuda
