// A stage on the GPU, in one kernel: a block splits its tile's fluxes into shared memory,
// reconstructs them, and applies the Runge-Kutta update on the way out, so the state is read and written
// once.
#pragma once

#include "platform/queue_gpu.hpp"
#include "solver/characteristic.hpp"
#include "solver/positivity.hpp"
#include "solver/runge_kutta.hpp"
#include "solver/splitting.hpp"
#include "solver/stage.hpp"

namespace brink::solver::cuda {

/// A cube of cells with one thread each. Because it is a cube, one piece of code sweeps every axis.
/// Shared memory holds a row for each position along the swept axis, and in it each variable of each line of
/// cells; a stencil is then a column, and neighbouring threads never share a bank.
template <int Dim, int R>
struct Tile {
  static constexpr int dimensions = Dim;
  static constexpr int halo = R;
  static constexpr int edge = std::array<int, 3>{256, 16, 8}[Dim - 1];
  static constexpr int lines = std::array<int, 3>{1, edge, edge * edge}[Dim - 1];
  static constexpr int threads = edge * lines;
  static constexpr int row = (Dim + 2) * lines;
  static constexpr int pitch = row | 1;  // odd, so that threads along the swept axis differ in bank too
  static constexpr int split_size = (edge + 2 * R) * pitch;
  static constexpr int face_size = (edge + 1) * pitch;
  static constexpr int shared_bytes = (2 * split_size + face_size) * sizeof(double);
  static constexpr int resident = Dim == 3 ? 1 : 3;  ///< blocks on a multiprocessor
};

/// A line of a tile's cells along the swept axis.
struct Line {
  Index first = 0;  ///< the place of its first cell
  Index stride = 0;
  Index cells_left = 0;  ///< from there to the region's end
  bool exists = true;    ///< whether it is within the region at all
};

/// A block's tile, as it is swept along one axis.
template <int Dim, int Edge>
struct Sweep {
  const Layout& layout;
  const Index3& corner;
  const Index3& end;  ///< of the region
  int axis;

  [[nodiscard]] __device__ Line line(int number) const {
    Line result{.first = layout.place(corner)};
    unrolled<Dim>([&]<int D>() {
      if (D == axis) {
        result.stride = layout.stride[D];
        result.cells_left = end[D] - corner[D];
      } else {
        result.first += number % Edge * layout.stride[D];
        result.exists = result.exists && corner[D] + number % Edge < end[D];
        number /= Edge;
      }
    });
    return result;
  }

  /// A cell's position along the axis, and the number of its line.
  [[nodiscard]] __device__ std::array<int, 2> locate(const std::array<int, 3>& local) const {
    std::array<int, 2> found{};
    int line_stride = 1;
    unrolled<Dim>([&]<int D>() {
      if (D == axis) {
        found[0] = local[D];
      } else {
        found[1] += local[D] * line_stride;
        line_stride *= Edge;
      }
    });
    return found;
  }
};

/// Shares out the faces across the swept axis. It calls visit(at, lower, upper) with each one's place in
/// shared memory, and those of the cells beside it in a state.
template <class T, int Dim, class Visit>
__device__ void for_each_face(const Sweep<Dim, T::edge>& sweep, const Visit& visit) {
#pragma unroll 1
  for (int item = static_cast<int>(threadIdx.x); item < (T::edge + 1) * T::lines; item += T::threads) {
    // Neighbouring threads take neighbours along x, whose states lie together.
    const int position = sweep.axis == 0 ? item % (T::edge + 1) : item / T::lines;
    const int number = sweep.axis == 0 ? item / (T::edge + 1) : item % T::lines;
    const Line line = sweep.line(number);
    if (!line.exists || position > line.cells_left) continue;
    const Index upper = line.first + position * line.stride;
    visit(position * T::pitch + number, upper - line.stride, upper);
  }
}

/// The threads of a line split its fluxes, halo included.
template <class T, class Value>
__device__ void split_line(const System& system, const double* state, const Line& line, int axis,
                           int position, Value* forward, Value* backward) {
  const double speed = system.clock->splitting_speed[axis];
#pragma unroll 1
  for (int row = position; row < T::edge + 2 * T::halo; row += T::edge) {
    // Past the region's edge, any physical state will do: those faces are never used.
    const bool exists = line.exists && row - 2 * T::halo < line.cells_left;
    const Index from = exists ? line.first + (row - T::halo) * line.stride : system.layout.origin;
    const int to = row * T::pitch;
    split_flux<T::dimensions>(system.layout.load<T::dimensions>(state, from), system.gamma, axis, speed,
                              forward + to, backward + to, T::lines);
  }
}

template <int Dim, int R, class Placement>
__device__ Conserved<Dim> characteristic_flux(const SplitFluxes<Dim, R, Placement, int>& split, int face,
                                              const RoeAverage<Dim>& average, double gamma) {
  Strengths<Dim> strengths{};
#pragma unroll 1
  for (int wave = 0; wave < Dim + 2; ++wave) {
    asm volatile("" ::: "memory");  // or the whole stencil is loaded before the loop, and spills
    const double strength = split.strength(face, average.gauge(WaveKind<Dim>(wave), gamma));
    // Selecting, not indexing, keeps them in registers.
    unrolled<Dim + 2>([&]<int W>() { strengths[W] = W == wave ? strength : strengths[W]; });
  }
  return split.flux(face, average.compose(strengths, gamma));
}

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

template <int Dim, int R, class Placement, Variables Kind>
__global__ void __launch_bounds__(Tile<Dim, R>::threads, Tile<Dim, R>::resident)
    stage_kernel(const __grid_constant__ System system, int number, const __grid_constant__ Index3 begin,
                 const __grid_constant__ Index3 end) {
  using T = Tile<Dim, R>;
  using Value = Placement::Value;
  if (!system.clock->running) return;

  extern __shared__ double shared[];
  double* const faces = shared;
  auto* const forward = reinterpret_cast<Value*>(shared + T::face_size);
  Value* const backward = forward + T::split_size;

  const Layout& layout = system.layout;
  const Stage stage = Stage::of(system, number);
  const int thread = static_cast<int>(threadIdx.x);
  const std::array<int, 3> local{thread % T::edge, thread / T::edge % T::edge, thread / (T::edge * T::edge)};
  const Index3 corner{begin[0] + Index{blockIdx.x} * T::edge, begin[1] + Index{blockIdx.y} * T::edge,
                      begin[2] + Index{blockIdx.z} * T::edge};

  // Of each variable. Only three terms need keeping apart for their sum to be the same in any order.
  constexpr int terms = Dim == 3 ? 3 : 1;
  std::array<std::array<double, terms>, Dim + 2> inflow{};
#pragma unroll 1
  for (int axis = 0; axis < Dim; ++axis) {
    const Sweep<Dim, T::edge> sweep{layout, corner, end, axis};
    const Frame<Dim> frame{axis};
    const auto [position, line_number] = sweep.locate(local);
    split_line<T>(system, stage.input, sweep.line(line_number), axis, position, forward + line_number,
                  backward + line_number);
    __syncthreads();

    if constexpr (Kind == Variables::characteristic) {
      const SplitFluxes<Dim, R, Placement, int> split(frame, forward, backward, T::pitch, T::lines);
      for_each_face<T>(sweep, [&](int at, Index lower, Index upper) {
        const auto average = RoeAverage<Dim>::of(frame.load(stage.input + lower, layout.size),
                                                 frame.load(stage.input + upper, layout.size), system.gamma);
        frame.store(faces + at, T::lines, characteristic_flux(split, at, average, system.gamma));
      });
    } else {
#pragma unroll 1
      for (int item = thread; item < (T::edge + 1) * T::row; item += T::threads) {
        const int at = item + item / T::row * (T::pitch - T::row);
        faces[at] = face_flux<R, Placement>(forward + at, backward + at, T::pitch);
      }
    }
    __syncthreads();

    if (system.positivity) {
      const FluxLimiter<Dim> limited(*system.clock, system.gamma, axis);
      for_each_face<T>(sweep, [&](int at, Index lower, Index upper) {
        frame.store(faces + at, T::lines,
                    limited(frame.load(faces + at, T::lines), frame.load(stage.start + lower, layout.size),
                            frame.load(stage.start + upper, layout.size)));
      });
      __syncthreads();
    }

    const double inverse_spacing = system.clock->inverse_spacing[axis];
    const double* const lower = faces + position * T::pitch + line_number;
    unrolled<Dim + 2>([&]<int V>() {
      const double net =
          unfused_product(lower[V * T::lines] - lower[V * T::lines + T::pitch], inverse_spacing);
      unrolled<terms>([&]<int D>() {
        if (terms == 1 || D == axis) inflow[V][D] += net;
      });
    });
  }

  Survey survey;
  const Index3 cell{corner[0] + local[0], corner[1] + local[1], corner[2] + local[2]};
  if (cell[0] < end[0] && cell[1] < end[1] && cell[2] < end[2]) {
    const Index place = layout.place(cell);
    Conserved<Dim> q;
    unrolled<Dim + 2>(
        [&]<int V>() { q[V] = stage.apply(V * layout.size + place, sum_over_axes<terms>(inflow[V])); });
    if (stage.is_last()) survey_cell<Dim>(q, system.gamma, place, system.peaks, survey);
  }
  if (stage.is_last()) publish<Dim>(survey, system.clock->survey);
}

template <int Dim, int R, class Placement, Variables Kind>
void run_stage(const System& system, int number, const Block& region, Queue& queue) {
  using T = Tile<Dim, R>;
  const auto kernel = stage_kernel<Dim, R, Placement, Kind>;
  static const cudaError_t reserved =
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, T::shared_bytes);
  gpu::check(reserved, "reserving shared memory for the stage kernel");

  const auto& [begin, cells] = region;
  const dim3 tiles(divide_up<Index>(cells[0], T::edge), divide_up<Index>(cells[1], T::edge),
                   divide_up<Index>(cells[2], T::edge));
  const Index3 end{begin[0] + cells[0], begin[1] + cells[1], begin[2] + cells[2]};
  kernel<<<tiles, T::threads, T::shared_bytes, queue.stream()>>>(system, number, begin, end);
  gpu::check_launch("a stage");
}

}  // namespace brink::solver::cuda

namespace brink::solver {

template <class Placement>
StageFunction gpu_stage(int dimensions, const Scheme& scheme) {
  return pick_stage(dimensions, scheme, [&]<int Dim, int R, Variables Kind>() {
    return &cuda::run_stage<Dim, R, Placement, Kind>;
  });
}

}  // namespace brink::solver
