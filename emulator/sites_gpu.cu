#include <algorithm>

#include "emulator/site.hpp"
#include "emulator/sites.hpp"
#include "emulator/team_gpu.cuh"
#include "platform/buffer.hpp"
#include "platform/queue_gpu.hpp"

namespace brink::emulator {
namespace {

constexpr int blocks_per_multiprocessor = 3;
constexpr Index most_shared_doubles = Index{44} * 1024 / sizeof(double);

/// Each block takes site after site, reusing its own part of the scratch memory.
template <bool DesignIsShared>
__global__ void __launch_bounds__(GpuTeam::threads, blocks_per_multiprocessor)
    site_kernel(const __grid_constant__ Model model, const __grid_constant__ Batch batch, double* scratch,
                Index scratch_per_block) {
  extern __shared__ double shared_doubles[];
  __shared__ GpuTeam::Shared shared;
  GpuTeam team(shared);

  Arena global(scratch + blockIdx.x * scratch_per_block);
  Arena fast(shared_doubles);
  const SearchSpace search(model, global);
  const DesignSpace space(model, DesignIsShared ? fast : global);
  for (Index site = blockIdx.x; site < batch.count; site += gridDim.x) {
    solve_site(team, model, batch, site, search, space);
  }
}

}  // namespace

void solve_sites_on_gpu(const Model& model, const Batch& batch, Queue& queue) {
  const Index design_size = size_of<DesignSpace>(model);
  const bool shared = design_size <= most_shared_doubles;
  const auto per_block = round_up<Index>(size_of<SearchSpace>(model) + (shared ? 0 : design_size), 16);
  const auto affordable = static_cast<Index>(gpu::free_memory() / 2 / sizeof(double)) / per_block;
  const Index blocks = std::min({batch.count, Index{blocks_per_multiprocessor} * gpu::multiprocessors(),
                                 std::max<Index>(affordable, 1)});

  const Buffer<double> scratch(queue, blocks * per_block);
  const auto kernel = shared ? site_kernel<true> : site_kernel<false>;
  kernel<<<blocks, GpuTeam::threads, shared ? design_size * sizeof(double) : 0, queue.stream()>>>(
      model, batch, scratch.data(), per_block);
  gpu::check_launch("the emulator's site kernel");
}

}  // namespace brink::emulator
