// A step on the GPU. One kernel does a whole stage: a block splits its tile's fluxes into shared memory,
// reconstructs them, and applies the Runge-Kutta update on the way out, so the state is read and written
// once.
#pragma once

#include "platform/queue_gpu.hpp"
#include "solver/boundaries.hpp"
#include "solver/runge_kutta.hpp"
#include "solver/splitting.hpp"
#include "solver/stepper.hpp"

namespace brink::solver::cuda {

/// A cube of cells with one thread each. Because it is a cube, one piece of code sweeps every axis.
/// Shared memory holds a row for each position along the swept axis, and in it each variable of each line of
/// cells; a stencil is then a column, and neighbouring threads never share a bank.
template <int Dim, int R>
struct Tile {
  static constexpr int edge = Dim == 1 ? 256 : (Dim == 2 ? 16 : 8);
  static constexpr int lines = Dim == 1 ? 1 : (Dim == 2 ? edge : edge * edge);
  static constexpr int threads = edge * lines;
  static constexpr int row = (Dim + 2) * lines;
  static constexpr int pitch = row | 1;  // odd, so that threads along the swept axis differ in bank too
  static constexpr int split_size = (edge + 2 * R) * pitch;
  static constexpr int face_size = (edge + 1) * pitch;
  static constexpr int shared_bytes = (2 * split_size + face_size) * sizeof(double);
};

/// A thread's cell within its tile, and the strides that depend on the swept axis.
template <int Dim, int Edge>
struct Sweep {
  int position = 0;  ///< along the axis
  int line = 0;      ///< across it
  Index stride = 0;
  Index cells_left = 0;  ///< from the tile's corner to the end of the axis
  bool line_inside = true;

  __device__ Sweep(const Layout& layout, const Index3& corner, const std::array<int, 3>& local, int axis) {
    int line_stride = 1;
    unrolled<Dim>([&]<int D>() {
      if (D == axis) {
        position = local[D];
        stride = layout.stride[D];
        cells_left = layout.cells[D] - corner[D];
      } else {
        line += local[D] * line_stride;
        line_stride *= Edge;
        line_inside = line_inside && corner[D] + local[D] < layout.cells[D];
      }
    });
  }
};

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

template <int Dim, int R, class Placement>
__global__ void __launch_bounds__(Tile<Dim, R>::threads, Dim == 3 ? 1 : 3)
    stage_kernel(const __grid_constant__ System system, int number) {
  using T = Tile<Dim, R>;
  using Value = typename Placement::Value;
  if (!system.clock->running) return;

  extern __shared__ double shared[];
  double* const faces = shared;
  auto* const forward = reinterpret_cast<Value*>(shared + T::face_size);
  Value* const backward = forward + T::split_size;

  const Layout& layout = system.layout;
  const Stage stage = Stage::of(system, number);
  const int thread = static_cast<int>(threadIdx.x);
  const std::array<int, 3> local{thread % T::edge, thread / T::edge % T::edge, thread / (T::edge * T::edge)};
  const Index3 corner{Index{blockIdx.x} * T::edge, Index{blockIdx.y} * T::edge, Index{blockIdx.z} * T::edge};
  const Index3 cell{corner[0] + local[0], corner[1] + local[1], corner[2] + local[2]};
  const Index place = layout.place(cell);

  Conserved<Dim> rate{};
#pragma unroll 1
  for (int axis = 0; axis < Dim; ++axis) {
    const Sweep<Dim, T::edge> sweep(layout, corner, local, axis);
    const double speed = system.clock->splitting_speed[axis];
    for (int row = sweep.position; row < T::edge + 2 * R; row += T::edge) {
      // Past the grid's edge, any physical state will do: those faces are computed but never used.
      const bool exists = sweep.line_inside && row < sweep.cells_left + 2 * R;
      const Index from = exists ? place + (row - R - sweep.position) * sweep.stride : layout.origin;
      const int to = row * T::pitch + sweep.line;
      split_flux<Dim>(layout.load<Dim>(stage.input, from), system.gamma, axis, speed, forward + to,
                      backward + to, T::lines);
    }
    __syncthreads();

#pragma unroll 1
    for (int item = thread; item < (T::edge + 1) * T::row; item += T::threads) {
      const int at = item + item / T::row * (T::pitch - T::row);
      faces[at] = face_flux<R, Placement>(forward + at, backward + at, T::pitch);
    }
    __syncthreads();

    const double inverse_spacing = system.clock->inverse_spacing[axis];
    const double* const lower = faces + sweep.position * T::pitch + sweep.line;
    unrolled<Dim + 2>([&]<int V>() {
      rate[V] -= unfused_product(lower[V * T::lines + T::pitch] - lower[V * T::lines], inverse_spacing);
    });
  }

  Survey survey;
  if (cell[0] < layout.cells[0] && cell[1] < layout.cells[1] && cell[2] < layout.cells[2]) {
    Conserved<Dim> q;
    unrolled<Dim + 2>([&]<int V>() { q[V] = stage.apply(V * layout.size + place, rate[V]); });
    if (stage.is_last()) survey_cell<Dim>(q, system.gamma, place, system.peaks, survey);
  }
  if (stage.is_last()) publish<Dim>(survey, system.clock->survey);
}

inline constexpr int halo_threads = 128;

static __global__ void halo_kernel(const __grid_constant__ System system, int number) {
  const int axis = static_cast<int>(blockIdx.y);
  const Index n = Index{blockIdx.x} * halo_threads + threadIdx.x;
  if (system.clock->running && n < halo_cells(system.layout, axis).size()) {
    fill_halo_cell(system, Stage::of(system, number).input, axis, n);
  }
}

static __global__ void clock_kernel(Clock* clock) {
  clock->finish_step();
}

template <int Dim, int R, class Placement>
void step(const System& system, Queue& queue) {
  using T = Tile<Dim, R>;
  const auto kernel = stage_kernel<Dim, R, Placement>;
  static const cudaError_t reserved =
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, T::shared_bytes);
  gpu::check(reserved, "reserving shared memory for the stage kernel");

  const Index3& cells = system.layout.cells;
  const dim3 tiles(divide_up<Index>(cells[0], T::edge), divide_up<Index>(cells[1], T::edge),
                   divide_up<Index>(cells[2], T::edge));
  Index most_halo_cells = 0;
  for (int axis = 0; axis < Dim; ++axis) {
    most_halo_cells = std::max(most_halo_cells, halo_cells(system.layout, axis).size());
  }
  const dim3 halo_blocks(divide_up<Index>(most_halo_cells, halo_threads), Dim);

  for (int number = 0; number < stages; ++number) {
    halo_kernel<<<halo_blocks, halo_threads, 0, queue.stream()>>>(system, number);
    kernel<<<tiles, T::threads, T::shared_bytes, queue.stream()>>>(system, number);
  }
  clock_kernel<<<1, 1, 0, queue.stream()>>>(system.clock);
  gpu::check_launch("a time step");
}

}  // namespace brink::solver::cuda

namespace brink::solver {

template <class Placement>
Stepper gpu_stepper(int dimensions, int width) {
  return pick_stepper(dimensions, width, [&]<int Dim, int R>() { return &cuda::step<Dim, R, Placement>; });
}

}  // namespace brink::solver
