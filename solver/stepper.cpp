#include "solver/stepper.hpp"

#include "reconstruction/placements.hpp"

namespace brink::solver {
namespace {

template <class Placement>
Stepper on_device(Device device, int dimensions, int width) {
  if constexpr (with_cuda) {
    if (device == Device::gpu) return gpu_stepper<Placement>(dimensions, width);
  }
  return cpu_stepper<Placement>(dimensions, width);
}

}  // namespace

Stepper choose_stepper(Device device, int dimensions, const Scheme& scheme) {
  const int width = stencil_width(scheme);
  switch (scheme.precision) {
    case Precision::w32p64: return on_device<weno::W32P64>(device, dimensions, width);
    case Precision::df: return on_device<weno::Df>(device, dimensions, width);
    case Precision::fp64: break;
  }
  return on_device<weno::Fp64>(device, dimensions, width);
}

}  // namespace brink::solver
