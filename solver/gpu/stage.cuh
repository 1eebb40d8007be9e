// A stage on the GPU. A block loads its tile into shared memory, finds the fluxes there, and applies the
// Runge-Kutta update on the way out.
#pragma once

#include <limits>

#include "brink/errors.hpp"
#include "platform/device/loops.hpp"
#include "platform/device/queue_gpu.hpp"
#include "solver/gpu/faces.cuh"
#include "solver/gpu/shared_memory.cuh"
#include "solver/gpu/update.cuh"

namespace brink::solver::cuda {

/// The paper's scheme, in runs whose fluxes overwrite the lines.
template <class Eq, class FaceFlux>
struct ByVariable {
  using Stored = Lines<Eq, FaceFlux::width, double, false>;
  static constexpr int shared_bytes = Stored::size * sizeof(double);
  static constexpr bool may_skip = false;
  // As measured on Hopper. Longer code would overflow the instruction cache.
  static constexpr bool is_df = std::is_same_v<typename FaceFlux::Value, DoubleFloat>;
  static constexpr bool is_light = FaceFlux::width == 3 && !is_df;
  static constexpr int heavy_unroll = is_df ? 1 : 2;
  static constexpr int unroll = is_light ? 8 : heavy_unroll;
  static constexpr int resident_blocks = (Eq::dimensions == 3 ? 3 : 4) + (is_light ? 1 : 0);

  explicit ByVariable(const Scheme& /*scheme*/) {}

  template <Pass Which>
  __device__ auto find_fluxes(const StageInputs<Eq>& inputs, const Stage<double>& stage,
                              const Tile<Eq::dimensions, Which>& tile, void* memory) const {
    auto* const shared = static_cast<double*>(memory);
    const Stored lines{shared};
    const Faces<Stored::array_size> faces{shared};
    const int axis = tile.course(lane()).axis;
    const FaceFlux formula(inputs.clock->splitting_speed[axis],
                           inputs.clock->scale_of(warp(), Eq::dimensions));
    lines.load(inputs, stage.input, tile);
    __syncthreads();
    run_by_variable<FaceFlux, unroll>(lines.line(lane()), typename Eq::Frame{axis}.slot(warp()), formula);
    if (inputs.rules.scheme.positivity) {
      __syncthreads();
      limit_all<Eq>(inputs, stage.start + tile.first, tile.course(lane()), faces);
      __syncthreads();
    }
    __syncwarp();
    return faces;
  }
};

/// Every other scheme: a thread takes a whole face, but leaves the smooth ones of a hybrid to linear runs.
template <class Eq, class Waves>
struct ByFace {
  using Stored = Lines<Eq, Waves::width, typename Waves::Value, true>;
  static constexpr int face_array_size = faces_in_a_line * pitch;
  static constexpr int list_offset = Stored::size + Eq::variables * face_array_size;
  static constexpr int shared_bytes = list_offset * sizeof(double) + sizeof(FaceList);
  static constexpr bool may_skip = true;
  static constexpr int resident_blocks =
      (Waves::width == 3 || Eq::dimensions < 3) && Eq::carried == 0 ? 3 : 2;

  WaveKinds<Eq> kinds;

  explicit ByFace(const Scheme& scheme) : kinds(wave_kinds<Eq>(scheme.variables)) {}

  template <Pass Which>
  __device__ auto find_fluxes(const StageInputs<Eq>& inputs, const Stage<double>& stage,
                              const Tile<Eq::dimensions, Which>& tile, void* memory) const {
    auto* const shared = static_cast<double*>(memory);
    const Stored lines{reinterpret_cast<Waves::Value*>(shared)};
    const Faces<face_array_size> faces{shared + Stored::size};
    FaceList& list = *reinterpret_cast<FaceList*>(shared + list_offset);
    const Course course = tile.course(lane());
    const bool is_hybrid = inputs.rules.spares_smooth_faces();
    list.clear();
    lines.load(inputs, stage.input, tile);
    __syncthreads();
    list.template gather<Eq, Waves::width>(inputs.equations, lines, course.length, is_hybrid);
    __syncthreads();
    // Warps take the long tasks first, 32 listed faces each, and then the linear runs of a variable.
    const auto long_tasks = divide_up<unsigned>(list.count, line_count);
    unsigned task = warp();
    for (; task < long_tasks; task = Eq::variables + list.take_task()) {
      if (const unsigned n = task * line_count + lane(); n < list.count)
        solve_face<Eq, Waves>(inputs, kinds, stage.start + tile.first, tile, lines, list.numbers[n],
                              is_hybrid, faces);
    }
    for (; is_hybrid && task < long_tasks + Eq::variables; task = Eq::variables + list.take_task()) {
      run_linear<Waves::width>(lines.line(lane()), static_cast<int>(task - long_tasks),
                               inputs.rules.template splitting<typename Eq::Real>(tile.course(lane()).axis),
                               list.of_line[lane()], faces);
    }
    __syncthreads();
    return faces;
  }
};

template <class Eq, class Method, Pass Which>
__global__ void __launch_bounds__(threads<Eq>, Method::resident_blocks)
    stage_kernel(const __grid_constant__ StageInputs<Eq> inputs, const __grid_constant__ Launch launch,
                 const __grid_constant__ Method method) {
  extern __shared__ double shared[];
  const Tile<Eq::dimensions, Which> tile(inputs.layout, launch);
  const TileWork work = Method::may_skip ? inputs.disturbances.work_on(tile.cube()) : TileWork::compute;
  const Stage<double>& stage = launch.stages[inputs.clock->step & 1];
  if (!inputs.clock->running) return;
  if (work != TileWork::skip) {
    const unsigned walls = tile.marks_of(inputs.walls.bricks, inputs.layout);
    const auto faces = method.find_fluxes(inputs, stage, tile, shared);
    if ((walls & WallView::has_faces) != 0)
      take_wall_fluxes<Eq>(inputs, tile.first, tile.course(lane()), faces);
    if constexpr (Which == Pass::depth) {
      keep_depth_rates(inputs, stage, tile, faces);
    } else {
      update_plane(inputs, stage, tile, work, (walls & WallView::has_cut_cells) != 0, faces);
    }
  }
  if constexpr (Which == Pass::plane) {
    if (!stage.is_last()) return;
    __syncthreads();
    check_plane(inputs, stage.output, tile);
  }
}

template <class Eq, class Method>
void launch_passes(const StageInputs<Eq>& inputs, int number, const Block& region, Queue& queue) {
  const Tiling cubes = Tiling::of(region, cube_shape<Eq::dimensions>());
  if (inputs.disturbances.are_tracked()) {
    for_each_entry(queue, cubes.tiles.size(), 1,
                   WakeTiles{.disturbances = inputs.disturbances,
                             .tiling = cubes,
                             .reach = inputs.layout.halo,
                             .clock = inputs.clock});
  }
  const Launch launch{
      .stages = {Stage<double>::in_step(inputs, number, 0, 1), Stage<double>::in_step(inputs, number, 1, 1)},
      .cubes = cubes,
      .first = inputs.layout.place(region.offset)};
  const auto start = [&](const auto kernel, Index second, Index third) {
    kernel<<<dim3(cubes.tiles.cells[0], second, third), dim3(line_count, Eq::variables), Method::shared_bytes,
             queue.stream()>>>(inputs, launch, Method(inputs.rules.scheme));
    gpu::check_launch("a stage");
  };
  if constexpr (Eq::dimensions == 3)
    start(stage_kernel<Eq, Method, Pass::depth>, cubes.tiles.cells[2], divide_up<Index>(region.cells[1], 2));
  start(stage_kernel<Eq, Method, Pass::plane>, cubes.tiles.cells[1], region.cells[2]);
}

template <class Eq, class Method>
void launch_stage(const StageInputs<Eq>& inputs, int number, const Block& region, Queue& queue) {
  if (inputs.layout.stride[Eq::dimensions - 1] > std::numeric_limits<int>::max() / 32)
    throw InputError("this grid is too flat for the GPU; make its last axis longer, or run on the CPU");
  const Tiling parts = Tiling::of(region, {1 << 30, 1 << 16, 1 << 15});  // within CUDA's limits on blocks
  for (Index n = 0; n < parts.tiles.size(); ++n)
    launch_passes<Eq, Method>(inputs, number, parts.tile(n), queue);
}

template <class Eq, class FaceFlux>
auto prepare_stage() {
  using Method = std::conditional_t<FaceFlux::is_by_variable, ByVariable<Eq, FaceFlux>, ByFace<Eq, FaceFlux>>;
  if constexpr (Eq::dimensions == 3)
    reserve_shared<Eq, Method::shared_bytes>(stage_kernel<Eq, Method, Pass::depth>);
  reserve_shared<Eq, Method::shared_bytes>(stage_kernel<Eq, Method, Pass::plane>);
  return &launch_stage<Eq, Method>;
}

}  // namespace brink::solver::cuda

namespace brink::solver {

template <class Placement>
std::unique_ptr<StageRunner> gpu_stage(const StageParts& parts, const Gas& gas) {
  return with_face_flux<Placement>(
      parts, gas, [&]<class Eq, class FaceFlux>() { return cuda::prepare_stage<Eq, FaceFlux>(); });
}

}  // namespace brink::solver
