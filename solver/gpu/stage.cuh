// A stage on the GPU, in one kernel: a block splits its tile's fluxes into shared memory,
// reconstructs them, and applies the Runge-Kutta update on the way out, so the state is read and written
// once.
#pragma once

#include <limits>

#include "brink/errors.hpp"
#include "platform/device/queue_gpu.hpp"
#include "solver/gpu/faces.cuh"
#include "solver/scheme/runge_kutta.hpp"
#include "solver/stage.hpp"

namespace brink::solver::cuda {

/// Merges every thread's check into the clock's.
template <int Dim>
__device__ void publish(const StateCheck& check, StateCheck& total) {
  unrolled<Dim>([&]<int D>() {
    // Speeds are not negative, so they order like their bit patterns.
    const auto bits = bits_as<unsigned long long>(check.speed[D]);
    unsigned long long largest = bits;
    for (int distance = 16; distance > 0; distance /= 2) {
      largest = max(largest, __shfl_xor_sync(0xffffffffU, largest, distance));
    }
    auto* const target = reinterpret_cast<unsigned long long*>(&total.speed[D]);
    if (threadIdx.x % 32 == 0 && largest > *target) atomicMax(target, largest);
  });
  if (check.failed_place != no_failure) {
    atomicMin(reinterpret_cast<long long*>(&total.failed_place), static_cast<long long>(check.failed_place));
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

/// A plain kernel reconstructs by variable, and has neither the limiter nor sources. A compact one has 3D
/// tiles of 4³ cells, for GPUs whose shared memory cannot hold 8³ with their halo.
enum class Build { plain, general, compact };

/// What a block can have on every GPU from compute capability 8.0 on.
inline constexpr int assured_shared_bytes = 99 * 1024;

/// How a kernel is built, as measured on Hopper.
template <int Dim, class FaceFlux, Build Which>
struct Tuning {
  static constexpr bool is_df = std::is_same_v<SplitValue<FaceFlux>, DoubleFloat>;
  static constexpr bool is_compact = Which == Build::compact;
  /// Only light arithmetic gains from a copy of the sweep for each axis, and from more warps with fewer
  /// registers.
  static constexpr bool is_light = Which == Build::plain && FaceFlux::width == 3 && !is_df;
  static constexpr int sweep_copies = is_light ? Dim : 1;
  static constexpr int resident_blocks = std::array<int, 3>{3, is_light ? 6 : 4, is_compact ? 4 : 2}[Dim - 1];
  static constexpr int faces_in_a_run = is_df ? 1 : std::array<int, 3>{1, 4, is_light ? 2 : 3}[Dim - 1];
  static constexpr int threads =
      is_compact ? 64 : std::array<int, 3>{256, 128, is_light ? 512 : 256}[Dim - 1];
  static constexpr int edge = std::array<int, 3>{256, 16, is_compact ? 4 : 8}[Dim - 1];
  using Tile = cuda::Tile<Dim, FaceFlux::width, edge, threads>;
};

template <int Dim, class FaceFlux, Build Which>
__global__ void __launch_bounds__(Tuning<Dim, FaceFlux, Which>::threads,
                                  Tuning<Dim, FaceFlux, Which>::resident_blocks)
    stage_kernel(const __grid_constant__ System system, int number, const __grid_constant__ Block region) {
  using Tuned = Tuning<Dim, FaceFlux, Which>;
  using T = Tuned::Tile;
  if (!system.clock->running) return;
  extern __shared__ double shared[];
  const Fluxes<T, SplitValue<FaceFlux>> fluxes(shared);
  const Stage stage = Stage::of(system, number);
  const Patch<T> patch(system.layout, region);

  std::array<std::array<Conserved<Dim>, Dim>, T::cells_each> inflow{};
#pragma unroll Tuned::sweep_copies
  for (int axis = 0; axis < Dim; ++axis) {
    split_tile<typename FaceFlux::Splitting>(system, stage.input + patch.first, patch, axis, fluxes);
    __syncthreads();
    if constexpr (FaceFlux::is_by_wave) {
      faces_by_wave<FaceFlux>(system, stage.input + patch.first, patch, axis, fluxes);
    } else {
      faces_by_variable<FaceFlux, Tuned::faces_in_a_run>(fluxes);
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

  StateCheck check;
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
    if (Which != Build::plain && system.sources.any()) {
      const Conserved<Dim> source = system.sources.rate<Dim>(system.layout.load<Dim>(stage.input, place));
      unrolled<Dim + 2>([&]<int V>() { q[V] += source[V]; });
    }
    stage.apply(place, system.layout.size, q);
    if (stage.is_last())
      check_cell<Dim>(q, system.gamma, place, system.accumulators.in_step(system.clock->step), check);
  });
  if (stage.is_last()) publish<Dim>(check, system.clock->check);
}

template <int Dim, class FaceFlux, Build Which>
void launch_stage(const System& system, int number, const Block& region, Queue& queue) {
  using T = Tuning<Dim, FaceFlux, Which>::Tile;
  const Index3& cells = region.cells;
  const Index3 tiles{divide_up<Index>(cells[0], T::edge), divide_up<Index>(cells[1], T::edge),
                     divide_up<Index>(cells[2], T::edge)};
  if (system.layout.stride[Dim - 1] > std::numeric_limits<int>::max() / 32 ||
      std::max(tiles[1], tiles[2]) > 65535) {
    throw InputError(
        "this grid is too long and thin for the GPU; make x its longest axis, or run on the CPU");
  }
  stage_kernel<Dim, FaceFlux, Which>
      <<<dim3(tiles[0], tiles[1], tiles[2]), T::threads, T::shared_bytes, queue.stream()>>>(system, number,
                                                                                            region);
  gpu::check_launch("a stage");
}

template <int Dim, class FaceFlux, Build Which>
StageFunction prepare_stage() {
  gpu::check(
      cudaFuncSetAttribute(stage_kernel<Dim, FaceFlux, Which>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           Tuning<Dim, FaceFlux, Which>::Tile::shared_bytes),
      "reserving shared memory for the stage kernel");
  return &launch_stage<Dim, FaceFlux, Which>;
}

template <int Dim, class FaceFlux>
StageFunction stage_for(const System& system) {
  constexpr int shared_bytes = Tuning<Dim, FaceFlux, Build::general>::Tile::shared_bytes;
  if constexpr (shared_bytes > assured_shared_bytes) {
    if (shared_bytes > gpu::shared_memory_limit()) return prepare_stage<Dim, FaceFlux, Build::compact>();
  }
  if constexpr (!FaceFlux::is_by_wave) {
    if (!system.positivity && !system.sources.any()) return prepare_stage<Dim, FaceFlux, Build::plain>();
  }
  return prepare_stage<Dim, FaceFlux, Build::general>();
}

}  // namespace brink::solver::cuda

namespace brink::solver {

template <class Placement>
StageFunction gpu_stage(const System& system, const Scheme& scheme) {
  return with_face_flux<Placement>(system.layout.dimensions, scheme, [&]<int Dim, class FaceFlux>() {
    return cuda::stage_for<Dim, FaceFlux>(system);
  });
}

}  // namespace brink::solver
