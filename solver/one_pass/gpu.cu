#include "platform/device/queue_gpu.hpp"
#include "solver/gpu/shared_memory.cuh"
#include "solver/one_pass/gpu_list.cuh"
#include "solver/one_pass/gpu_march.cuh"
#include "solver/one_pass/runner.hpp"

namespace brink::solver {
namespace cuda {
namespace {

/// The tiles of a launch, for a plane that many tiles wide and high.
template <int Dim>
struct Launch {
  uint2 across;
  Marches<Dim> marches;

  /// Long marches waste less on their start, but there must be enough of them to fill the GPU many times.
  Launch(const Layout& layout, const Block& region, Index width, Index height, int deepest, int extra)
      : across{static_cast<unsigned>(divide_up(region.cells[0] + extra, width)),
               static_cast<unsigned>(Dim == 3 ? divide_up(region.cells[1] + extra, height) : 1)},
        marches(layout, region, deepest) {
    while (marches.depth > 2 && blocks() < 8 * static_cast<unsigned>(gpu::multiprocessors()))
      marches.depth /= 2;
    marches.depth = divide_up(marches.region.depth, divide_up(marches.region.depth, marches.depth));
  }

  [[nodiscard]] unsigned blocks() const {
    return across.x * across.y * divide_up(marches.region.depth, marches.depth);
  }
};

template <class Eq, int R>
void list_faces(const StageInputs<Eq>& inputs, const RoughList& list, int /*stage*/, const Block& region,
                Queue& queue) {
  using Shape = ListShape<Eq::dimensions>;
  const Launch<Eq::dimensions> launch(inputs.layout, region, Shape::width, Shape::height, 16, 1);
  gpu::check(cudaMemsetAsync(list.count, 0, sizeof(*list.count), queue.stream()), "emptying a list");
  list_kernel<Eq, R><<<launch.blocks(), dim3(warp_size, listing_warps), 0, queue.stream()>>>(
      inputs, list, launch.marches, launch.across);
  gpu::check_launch("listing the rough faces");
}

template <class Eq, int R>
void solve_faces(const StageInputs<Eq>& inputs, const RoughList& list, int stage, const Block& /*region*/,
                 Queue& queue) {
  const auto blocks =
      std::min(divide_up<Index>(list.fluxes.capacity, solving_threads), Index{60} * gpu::multiprocessors());
  rough_kernel<Eq, R><<<blocks, solving_threads, 0, queue.stream()>>>(
      inputs, list, wave_kinds<Eq>(inputs.rules.scheme.variables), stage);
  gpu::check_launch("the rough faces' fluxes");
}

template <class Eq, int R>
void apply(const StageInputs<Eq>& inputs, const RoughList& /*list*/, int stage, const Block& region,
           Queue& queue) {
  using Shape = MarchShape<Eq::dimensions>;
  const Launch<Eq::dimensions> launch(inputs.layout, region, Shape::width, Shape::height, 32, 0);
  march_kernel<Eq, R>
      <<<launch.blocks(), dim3(warp_size, Shape::warps), sizeof(SharedMarch<Eq, R>), queue.stream()>>>(
          inputs, launch.marches, launch.across,
          std::array{Stage<RealOf<Eq>>::in_step(inputs, stage, 0, 1),
                     Stage<RealOf<Eq>>::in_step(inputs, stage, 1, 1)});
  gpu::check_launch("a stage");
}

}  // namespace
}  // namespace cuda

std::unique_ptr<StageRunner> gpu_one_pass(const StageParts& parts, const Medium& medium, Queue& queue) {
  return with_one_pass(parts, medium, queue, [&]<class Eq, int R>() {
    cuda::reserve_shared<Eq, sizeof(cuda::SharedMarch<Eq, R>)>(cuda::march_kernel<Eq, R>);
    return OnePassKernels<Eq>{&cuda::list_faces<Eq, R>, &cuda::solve_faces<Eq, R>, &cuda::apply<Eq, R>};
  });
}

}  // namespace brink::solver
