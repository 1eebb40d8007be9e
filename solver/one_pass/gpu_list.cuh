// Listing the rough faces and finding their fluxes, on the GPU.
#pragma once

#include "solver/one_pass/gpu_tiles.cuh"
#include "solver/one_pass/rough_list.hpp"
#include "solver/scheme/hybrid.hpp"
#include "solver/scheme/positivity.hpp"
#include "solver/scheme/wave_flux.hpp"

namespace brink::solver::cuda {

inline constexpr int listing_warps = 8;

/// The density and pressure around a face, which is all that its roughness depends on.
template <class Eq, int R>
struct Gauged {
  std::array<RealOf<Eq>, std::size_t{2} * R> densities;
  std::array<RealOf<Eq>, std::size_t{2} * R> pressures;

  [[nodiscard]] __device__ RealOf<Eq> rho(int cell) const { return densities[cell]; }
  [[nodiscard]] __device__ RealOf<Eq> p(int cell) const { return pressures[cell]; }
  [[nodiscard]] __device__ bool is_rough() const { return is_rough_face<R, RealOf<Eq>>(*this); }

  __device__ void take_in(float2 density_and_pressure) {
    weno::shift_in(densities, density_and_pressure.x);
    weno::shift_in(pressures, density_and_pressure.y);
  }
};

/// A block's tile, in which a warp has a row of 32 cells.
template <int Dim>
struct ListShape {
  static constexpr int width = Dim == 3 ? warp_size : listing_warps * warp_size;
  static constexpr int height = Dim == 3 ? listing_warps : 1;

  __device__ static int2 own_cell() { return Dim == 3 ? int2{lane(), warp()} : int2{thread(), 0}; }
};

/// The densities and pressures in one plane of a tile, and in the rim that its faces' stencils reach.
template <int Dim, int R>
struct GaugedPlane {
  using Shape = ListShape<Dim>;
  static constexpr int margin = 2 * R - 1;
  static constexpr int rows_around = Dim == 3 ? margin : 0;
  static constexpr int pitch = Shape::width + margin;
  static constexpr int in_rows = rows_around * Shape::width;
  static constexpr int rim_size = in_rows + margin * Shape::height;

  std::array<float2, std::size_t{pitch} * (Shape::height + rows_around)> cells;

  __device__ float2& at(int2 cell) { return cells[cell.x + R + (Dim == 3 ? (cell.y + R) * pitch : 0)]; }

  __device__ static int2 rim_cell(int n) {
    const auto beside = [](int k, int extent) { return k < R ? k - R : extent + k - R; };
    if (n < in_rows) return {n % Shape::width, beside(n / Shape::width, Shape::height)};
    return {beside((n - in_rows) % margin, Shape::width), (n - in_rows) / margin};
  }

  /// By the whole block.
  template <class Gauge>
  __device__ void fill(float2 own, const Gauge& gauge) {
    constexpr int threads = listing_warps * warp_size;
    at(Shape::own_cell()) = own;
    unrolled<divide_up(rim_size, threads)>([&]<int N>() {
      if (const int n = N * threads + thread(); n < rim_size) at(rim_cell(n)) = gauge(rim_cell(n));
    });
    __syncthreads();
  }

  /// Around the face below this thread's cell.
  template <class Eq, int Axis>
  __device__ Gauged<Eq, R> stencil(float2 own) {
    const int2 cell = Shape::own_cell();
    Gauged<Eq, R> line{};
    unrolled<2 * R>([&]<int J>() {
      line.take_in(J == R ? own : at({cell.x + (J - R) * (1 - Axis), cell.y + (J - R) * Axis}));
    });
    return line;
  }
};

/// For each axis, lane n returns which of the faces below the cells of its warp's row are rough in the n-th
/// plane.
template <class Eq, int R>
__device__ std::array<unsigned, Eq::dimensions> rough_in_rows(const StageInputs<Eq>& inputs,
                                                              const Marches<Eq::dimensions>& marches,
                                                              const Box& tile, int planes) {
  constexpr int last = Eq::dimensions - 1;
  __shared__ std::array<GaugedPlane<Eq::dimensions, R>, 2> shared;
  const int2 own_cell = ListShape<Eq::dimensions>::own_cell();
  const auto* const state = inputs.present().template as<RealOf<Eq>>();
  const auto gauge = [&](int2 cell, int plane) {
    const auto q =
        cell_at<Eq>(state, inputs.layout, marches.place_near(tile, cell, R) + plane * marches.z_stride);
    return float2{inputs.equations.gauged_density([&](int slot) { return q[slot]; }),
                  inputs.equations.primitive(q).p};
  };
  Gauged<Eq, R> marching{};
  unrolled<2 * R - 1>([&]<int J>() { marching.take_in(gauge(own_cell, J - R)); });
  std::array<unsigned, Eq::dimensions> found{};
  for (int plane = 0; plane < planes; ++plane) {
    auto& cells = shared[plane & 1];
    marching.take_in(gauge(own_cell, plane + R - 1));
    const float2 own{marching.rho(R), marching.p(R)};
    cells.fill(own, [&](int2 cell) { return gauge(cell, plane); });
    unrolled<Eq::dimensions>([&]<int Axis>() {
      Gauged<Eq, R> line = marching;
      if constexpr (Axis < larger(last, 1)) line = cells.template stencil<Eq, Axis>(own);
      const unsigned rough = __ballot_sync(~0U, line.is_rough());
      if (lane() == plane) found[Axis] = rough;
    });
  }
  return found;
}

/// Over this lane and those before it.
__device__ inline unsigned running_sum(unsigned own) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned other = __shfl_up_sync(~0U, own, distance);
    if (lane() >= distance) own += other;
  }
  return own;
}

/// Numbers the members among a row's faces, of which a lane has one plane's.
template <class Eq>
__device__ void add_row(const StageInputs<Eq>& inputs, const RoughList& list,
                        const Marches<Eq::dimensions>& marches, const Box& row, int planes,
                        std::array<unsigned, Eq::dimensions> members) {
  constexpr int dimensions = Eq::dimensions;
  const auto place_of = [&](int axis, int plane) {
    return axis * static_cast<unsigned>(inputs.layout.size) + marches.place(row.x, row.y, row.z + plane);
  };
  std::array<bool, dimensions> exists;
  std::array<unsigned, dimensions> before;
  unsigned count = 0;
  unrolled<dimensions>([&]<int Axis>() {
    const int width = smaller(warp_size, row.width + (Axis == 0 ? 1 : 0));
    exists[Axis] = width > 0 && (row.height > 0 || (dimensions == 3 && Axis == 1)) &&
                   lane() < (Axis == dimensions - 1 ? planes : row.depth);
    members[Axis] = exists[Axis] ? members[Axis] & ~0U >> (warp_size - width) : 0;
    if (members[Axis] != 0 && inputs.walls.fluxes.exist())
      members[Axis] &= ~inputs.walls.fluxes.places.word_of(place_of(Axis, lane())).members;
    const unsigned sum = running_sum(__popc(members[Axis]));
    before[Axis] = count + sum - __popc(members[Axis]);
    count += __shfl_sync(~0U, sum, warp_size - 1);
  });
  const unsigned first = __shfl_sync(~0U, lane() == 0 && count > 0 ? atomicAdd(list.count, count) : 0, 0);
  if (Index{first} + count > list.fluxes.capacity) return;
  unrolled<dimensions>([&]<int Axis>() {
    const PlaceSet::Word word{members[Axis], static_cast<int>(first + before[Axis])};
    if (exists[Axis]) list.fluxes.places.word_of(place_of(Axis, lane())) = word;
    for (unsigned left = __ballot_sync(~0U, word.members != 0); left != 0; left &= left - 1) {
      const int plane = __ffs(static_cast<int>(left)) - 1;
      const int number = word_of_lane(word, plane).number_of(lane());
      if (number != PlaceSet::absent) list.places[number] = place_of(Axis, plane) + lane();
    }
  });
}

/// A warp marches with a row of 32 cells, and lists the faces below them. The rows go one past the region's
/// end along each axis.
template <class Eq, int R>
__global__ void __launch_bounds__(listing_warps* warp_size)
    list_kernel(const __grid_constant__ StageInputs<Eq> inputs, const __grid_constant__ RoughList list,
                const __grid_constant__ Marches<Eq::dimensions> marches, uint2 across) {
  constexpr int dimensions = Eq::dimensions;
  if (!inputs.clock->running) return;
  using Shape = ListShape<dimensions>;
  const Box tile = marches.tile(blockIdx.x, Shape::width, Shape::height, across);
  const bool is_at_end = dimensions > 1 && tile.z + tile.depth == marches.region.z + marches.region.depth;
  const int planes = tile.depth + (is_at_end ? 1 : 0);

  std::array<unsigned, dimensions> members{};
  if (!inputs.rules.spares_smooth_faces()) {
    members.fill(~0U);
  } else if (!inputs.disturbances.are_tracked() ||
             __syncthreads_or(
                 marches.sees_mark(inputs.disturbances, tile, R, thread(), listing_warps * warp_size)) != 0) {
    members = rough_in_rows<Eq, R>(inputs, marches, tile, planes);
  }

  Box row = tile;
  row.x += Shape::own_cell().x - lane();
  row.y += Shape::own_cell().y;
  row.width = smaller(warp_size, marches.region.width - row.x);
  row.height = smaller(1, marches.region.height - row.y);
  if (row.width < 0 || row.height < 0) return;
  add_row(inputs, list, marches, row, planes, members);
}

inline constexpr int solving_threads = 128;

template <class Eq, int R>
__global__ void __launch_bounds__(solving_threads, R == 3 && Eq::carried < most_carried ? 5 - Eq::carried : 3)
    rough_kernel(const __grid_constant__ StageInputs<Eq> inputs, const __grid_constant__ RoughList list,
                 const __grid_constant__ WaveKinds<Eq> kinds, int number) {
  using Real = Eq::Real;
  const Layout& layout = inputs.layout;
  const Real* const input = inputs.input_of(number).template as<Real>();
  const bool is_hybrid = inputs.rules.spares_smooth_faces();
  const unsigned count = *list.count;
  for (unsigned n = blockIdx.x * solving_threads + threadIdx.x; n < count; n += gridDim.x * solving_threads) {
    const ListedFace face = ListedFace::at(list.places[n], layout);
    const auto step = static_cast<int>(along(layout.stride, face.axis));
    const auto cell_of = [&](const Real* state, int position) {
      return cell_at<Eq>(state, layout, face.above + position * step, {face.axis});
    };
    OwnLine<Eq, R> room;
    const auto line = room.cells();
    unrolled<2 * R>([&]<int J>() {
      const auto q = cell_of(input, J - R);
      const auto w = inputs.equations.primitive(q);
      line.template set<0>(J, q, w);
      if (J == R - 1 || J == R) line.sound_speed(J) = inputs.equations.sound_speed(w);
    });
    auto flux = NativeWaves<Eq, R>(inputs.equations, inputs.rules, face.axis)
                    .template whole_flux<LineIn::registers>(line, kinds);
    keep_positive<R>(flux, inputs.equations, inputs.rules, is_hybrid, face.axis, line,
                     [&](int above) { return cell_of(inputs.present().template as<Real>(), above - 1); });
    unrolled<Eq::variables>([&]<int V>() { list.fluxes.at<Real>(V, n) = flux[V]; });
  }
}

}  // namespace brink::solver::cuda
