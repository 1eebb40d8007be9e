#include "solver/stage.hpp"

#include "reconstruction/placements.hpp"

namespace brink::solver {
namespace {

template <class Placement>
StageFunction on_device(Device device, int dimensions, const Scheme& scheme) {
  if constexpr (with_cuda) {
    if (device == Device::gpu) return gpu_stage<Placement>(dimensions, scheme);
  }
  return cpu_stage<Placement>(dimensions, scheme);
}

}  // namespace

StageFunction choose_stage(Device device, int dimensions, const Scheme& scheme) {
  switch (scheme.precision) {
    case Precision::w32p64: return on_device<weno::W32P64>(device, dimensions, scheme);
    case Precision::df: return on_device<weno::Df>(device, dimensions, scheme);
    case Precision::fp64: break;
  }
  return on_device<weno::Fp64>(device, dimensions, scheme);
}

}  // namespace brink::solver
