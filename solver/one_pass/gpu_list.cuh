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

/// For each axis, lane n returns which of the faces below the cells of its warp's row are rough in the n-th
/// plane.
template <class Eq, int R>
__device__ std::array<unsigned, Eq::dimensions> rough_in_rows(const StageInputs<Eq>& inputs,
                                                              const Marches<Eq::dimensions>& marches,
                                                              const Box& tile, int planes) {
  using Shape = ListShape<Eq::dimensions>;
  constexpr int last = Eq::dimensions - 1;
  constexpr int margin = 2 * R - 1;
  constexpr int rows_around = last == 2 ? margin : 0;
  constexpr int pitch = Shape::width + margin;
  __shared__ std::array<std::array<float2, std::size_t{pitch} * (Shape::height + rows_around)>, 2> shared;
  const auto spot_of = [](int2 cell) { return cell.x + R + (last == 2 ? (cell.y + R) * pitch : 0); };

  constexpr int in_rows = rows_around * Shape::width;
  constexpr int rim_size = in_rows + margin * Shape::height;
  constexpr int threads = listing_warps * warp_size;
  const auto rim_cell = [](int n) {
    const auto beside = [](int k, int extent) { return k < R ? k - R : extent + k - R; };
    if (n < in_rows) return int2{n % Shape::width, beside(n / Shape::width, Shape::height)};
    return int2{beside((n - in_rows) % margin, Shape::width), (n - in_rows) / margin};
  };

  const auto* const state = inputs.present().template as<RealOf<Eq>>();
  const auto gauge = [&](int2 cell, int plane) {
    const auto w = inputs.equations.primitive(
        cell_at<Eq>(state, inputs.layout, marches.place_near(tile, cell, R) + plane * marches.z_stride));
    return float2{w.rho, w.p};
  };
  Gauged<Eq, R> marching{};
  if constexpr (last > 0)
    unrolled<margin>([&]<int J>() { marching.take_in(gauge(Shape::own_cell(), J - R)); });
  std::array<unsigned, Eq::dimensions> found{};
  for (int plane = 0; plane < planes; ++plane) {
    auto& cells = shared[plane & 1];
    marching.take_in(gauge(Shape::own_cell(), plane + R - 1));
    constexpr int own = last > 0 ? R : margin;
    cells[spot_of(Shape::own_cell())] = {marching.rho(own), marching.p(own)};
    unrolled<divide_up(rim_size, threads)>([&]<int N>() {
      if (const int n = N * threads + thread(); n < rim_size)
        cells[spot_of(rim_cell(n))] = gauge(rim_cell(n), plane);
    });
    __syncthreads();
    unrolled<Eq::dimensions>([&]<int Axis>() {
      Gauged<Eq, R> line = marching;
      if constexpr (Axis < last || last == 0) {
        unrolled<2 * R>([&]<int J>() {
          line.take_in(J == R ? float2{marching.rho(own), marching.p(own)}
                              : cells[spot_of(Shape::own_cell()) + (J - R) * (Axis == 0 ? 1 : pitch)]);
        });
      }
      const unsigned rough = __ballot_sync(~0U, line.is_rough());
      if (lane() == plane) found[Axis] = rough;
    });
  }
  return found;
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

  // From here on, a lane takes a plane.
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
    unsigned sum = __popc(members[Axis]);
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const unsigned other = __shfl_up_sync(~0U, sum, distance);
      if (lane() >= distance) sum += other;
    }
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

inline constexpr int solving_threads = 128;

template <class Eq, int R>
__global__ void __launch_bounds__(solving_threads, R == 3 ? 5 : 3)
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
