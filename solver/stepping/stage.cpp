#include "solver/stepping/stage.hpp"

#include "brink/errors.hpp"
#include "platform/device/queue_gpu.hpp"
#include "reconstruction/lossy_placements.hpp"
#include "solver/one_pass/rough_list.hpp"
#include "solver/scheme/face_flux.hpp"
#include "solver/start/state_choice.hpp"

namespace brink::solver {
namespace {

template <class Placement>
std::unique_ptr<StageRunner> on_device(Device device, const StageParts& parts, const Gas& gas) {
  if constexpr (with_cuda) {
    if (device == Device::gpu) return gpu_stage<Placement>(parts, gas);
  }
  return cpu_stage<Placement>(parts, gas);
}

}  // namespace

std::unique_ptr<StageRunner> choose_stage(const StageParts& parts, const Medium& medium, Queue& queue) {
  const Device device = queue.device();
  if (parts.layout.is_single) {
    if constexpr (with_cuda) {
      if (device == Device::gpu) return gpu_one_pass(parts, medium, queue);
    }
    return cpu_one_pass(parts, medium, queue);
  }
  if (medium.slots() > 0) {
    if constexpr (with_cuda) {
      if (device == Device::gpu) return gpu_mixture_stage(parts, medium);
    }
    return cpu_mixture_stage(parts, medium);
  }
  switch (parts.rules.scheme.precision) {
    case Precision::w32p64: return on_device<weno::W32P64>(device, parts, medium);
    case Precision::df: return on_device<weno::Df>(device, parts, medium);
    case Precision::fp32: return on_device<weno::Fp32>(device, parts, medium);
    case Precision::w32p64_naive: return on_device<weno::W32P64Naive>(device, parts, medium);
    case Precision::fp64: return on_device<weno::Fp64>(device, parts, medium);
    case Precision::automatic: break;
  }
  throw InputError("the scheme's precision is not a known placement");
}

Precision fastest_on_gpu(int fp32_per_fp64) {
  return fp32_per_fp64 >= 16 ? Precision::df : Precision::w32p64;
}

Precision placement_for(const Problem& problem, const Execution& execution) {
  const bool is_mixture = medium_of(problem).slots() > 0;
  return chosen_precision(problem.scheme, is_mixture ? Execution{.device = Device::cpu} : execution);
}

}  // namespace brink::solver

brink::Precision brink::chosen_precision(const Scheme& scheme, const Execution& execution) {
  if (scheme.precision != Precision::automatic) return scheme.precision;
  if (scheme.state == StatePrecision::fp32) return Precision::fp32;
  if constexpr (with_cuda) {
    if (execution.device == Device::gpu) {
      const auto scarcest = static_cast<int>(execution.ranks.max(gpu::fp32_per_fp64()));
      return solver::fastest_on_gpu(scarcest);
    }
  }
  return Precision::fp64;
}
