// A stage on the GPU, in one kernel: a block splits its tile's fluxes into shared memory,
// reconstructs them, and applies the Runge-Kutta update on the way out, so the state is read and written
// once.
#pragma once

#include <limits>

#include "brink/errors.hpp"
#include "platform/queue_gpu.hpp"
#include "solver/faces_gpu.cuh"
#include "solver/runge_kutta.hpp"
#include "solver/stage.hpp"

namespace brink::solver::cuda {

/// Merges every thread's survey into the clock's.
template <int Dim>
__device__ void publish(const Survey& survey, Survey& total) {
  unrolled<Dim>([&]<int D>() {
    // Speeds are not negative, so they order like their bit patterns.
    const auto bits = bits_as<unsigned long long>(survey.speed[D]);
    unsigned long long largest = bits;
    for (int distance = 16; distance > 0; distance /= 2) {
      largest = max(largest, __shfl_xor_sync(0xffffffffU, largest, distance));
    }
    auto* const target = reinterpret_cast<unsigned long long*>(&total.speed[D]);
    if (threadIdx.x % 32 == 0 && largest > *target) atomicMax(target, largest);
  });
  if (survey.failed_place != no_failure) {
    atomicMin(reinterpret_cast<long long*>(&total.failed_place), static_cast<long long>(survey.failed_place));
  }
}

/// −∂F/∂x along one axis, in this thread's n-th cell.
template <class T>
__device__ Conserved<T::dimensions> net_inflow(const Clock& clock, const double* faces, int n, int axis) {
  const double* const lower = faces + T::lower_face(T::cell(n), axis);
  const double inverse_spacing = clock.inverse_spacing[axis];
  Conserved<T::dimensions> net;
  unrolled<T::dimensions + 2>([&]<int V>() {
    net[V] = unfused_product(lower[V * T::lines] - lower[V * T::lines + T::pitch], inverse_spacing);
  });
  return net;
}

/// A plain kernel has neither characteristic variables nor the limiter. A compact one has 3D tiles of 4³
/// cells, for GPUs whose shared memory cannot hold 8³ with their halo.
enum class Build { plain, general, compact };

/// What a block can have on every GPU from compute capability 8.0 on.
inline constexpr int assured_shared_bytes = 99 * 1024;

/// How a kernel is built, as measured on Hopper.
template <int Dim, int R, class Placement, Build Which>
struct Tuning {
  static constexpr bool is_df = std::is_same_v<typename Placement::Value, DoubleFloat>;
  static constexpr bool is_compact = Which == Build::compact;
  /// Only light arithmetic gains from a copy of the sweep for each axis, and from more warps with fewer
  /// registers.
  static constexpr bool is_light = Which == Build::plain && R == 3 && !is_df;
  static constexpr int sweep_copies = is_light ? Dim : 1;
  static constexpr int resident_blocks = std::array<int, 3>{3, is_light ? 6 : 4, is_compact ? 4 : 2}[Dim - 1];
  static constexpr int faces_in_a_run = is_df ? 1 : std::array<int, 3>{1, 4, is_light ? 2 : 3}[Dim - 1];
  static constexpr int threads =
      is_compact ? 64 : std::array<int, 3>{256, 128, is_light ? 512 : 256}[Dim - 1];
  static constexpr int edge = std::array<int, 3>{256, 16, is_compact ? 4 : 8}[Dim - 1];
  using Tile = cuda::Tile<Dim, R, edge, threads>;
};

template <int Dim, int R, class Placement, Variables Kind, Build Which>
__global__ void __launch_bounds__(Tuning<Dim, R, Placement, Which>::threads,
                                  Tuning<Dim, R, Placement, Which>::resident_blocks)
    stage_kernel(const __grid_constant__ System system, int number, const __grid_constant__ Block region) {
  using Tuned = Tuning<Dim, R, Placement, Which>;
  using T = Tuned::Tile;
  if (!system.clock->running) return;
  extern __shared__ double shared[];
  const Fluxes<T, typename Placement::Value> fluxes(shared);
  const Stage stage = Stage::of(system, number);
  const Patch<T> patch(system.layout, region);

  std::array<std::array<Conserved<Dim>, Dim>, T::cells_each> inflow{};
#pragma unroll Tuned::sweep_copies
  for (int axis = 0; axis < Dim; ++axis) {
    split_tile(system, stage.input + patch.first, patch, axis, fluxes);
    __syncthreads();
    if constexpr (Kind == Variables::characteristic) {
      characteristic_faces<Placement>(system, stage.input + patch.first, patch, axis, fluxes);
    } else {
      component_faces<Placement, Tuned::faces_in_a_run>(fluxes);
    }
    __syncthreads();
    if (Which != Build::plain && system.positivity) {
      limit_faces<T>(system, region, stage.start, axis, fluxes.faces);
      __syncthreads();
    }
    unrolled<Dim - 1>([&]<int D>() {
      if (D != axis) return;
      unrolled<T::cells_each>(
          [&]<int N>() { inflow[N][D] = net_inflow<T>(*system.clock, fluxes.faces, N, D); });
    });
  }

  Survey survey;
  unrolled<T::cells_each>([&]<int N>() {
    if (!patch.contains(T::cell(N))) return;
    inflow[N][Dim - 1] = net_inflow<T>(*system.clock, fluxes.faces, N, Dim - 1);
    Conserved<Dim> q;
    unrolled<Dim + 2>([&]<int V>() {
      std::array<double, Dim> terms;
      unrolled<Dim>([&]<int D>() { terms[D] = inflow[N][D][V]; });
      q[V] = sum_over_axes<Dim>(terms);
    });
    const Index place = patch.first + patch.offset(T::cell(N));
    stage.apply(place, system.layout.size, q);
    if (stage.is_last()) survey_cell<Dim>(q, system.gamma, place, system.peaks, survey);
  });
  if (stage.is_last()) publish<Dim>(survey, system.clock->survey);
}

template <int Dim, int R, class Placement, Variables Kind, Build Which>
void launch_stage(const System& system, int number, const Block& region, Queue& queue) {
  using T = Tuning<Dim, R, Placement, Which>::Tile;
  const auto kernel = stage_kernel<Dim, R, Placement, Kind, Which>;
  gpu::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, T::shared_bytes),
             "reserving shared memory for the stage kernel");

  const Index3& cells = region.cells;
  const Index3 tiles{divide_up<Index>(cells[0], T::edge), divide_up<Index>(cells[1], T::edge),
                     divide_up<Index>(cells[2], T::edge)};
  if (system.layout.stride[Dim - 1] > std::numeric_limits<int>::max() / 32 ||
      std::max(tiles[1], tiles[2]) > 65535) {
    throw InputError(
        "this grid is too long and thin for the GPU; make x its longest axis, or run on the CPU");
  }
  kernel<<<dim3(tiles[0], tiles[1], tiles[2]), T::threads, T::shared_bytes, queue.stream()>>>(system, number,
                                                                                              region);
  gpu::check_launch("a stage");
}

template <int Dim, int R, class Placement, Variables Kind>
StageFunction stage_for(const Scheme& scheme) {
  constexpr int shared_bytes = Tuning<Dim, R, Placement, Build::general>::Tile::shared_bytes;
  if constexpr (shared_bytes > assured_shared_bytes) {
    if (shared_bytes > gpu::shared_memory_limit())
      return &launch_stage<Dim, R, Placement, Kind, Build::compact>;
  }
  if constexpr (Kind == Variables::component) {
    if (!scheme.positivity) return &launch_stage<Dim, R, Placement, Kind, Build::plain>;
  }
  return &launch_stage<Dim, R, Placement, Kind, Build::general>;
}

}  // namespace brink::solver::cuda

namespace brink::solver {

template <class Placement>
StageFunction gpu_stage(int dimensions, const Scheme& scheme) {
  return pick_stage<Placement>(dimensions, scheme, [&]<int Dim, int R, Variables Kind>() {
    return cuda::stage_for<Dim, R, Placement, Kind>(scheme);
  });
}

}  // namespace brink::solver
