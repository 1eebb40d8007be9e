// A face flux is a type that holds the formulas for the flux through one face: ComponentFlux, which takes a
// variable at a time, or WaveFlux, which takes them all. The back ends in cpu/ and gpu/ have it as a template
// argument, and only decide how memory is walked.
#pragma once

#include "brink/solver.hpp"
#include "solver/scheme/component_flux.hpp"
#include "solver/scheme/wave_flux.hpp"
#include "solver/stage.hpp"

namespace brink::solver {

BRINK_PORTABLE SplittingSpeed splitting_speed(const System& system, int axis) {
  if (system.scheme.splitting == Splitting::global)
    return {.global = system.clock->splitting_speed[axis], .local_factor = 0};
  return {.global = 0, .local_factor = system.scheme.speed_factor};
}

template <class Waves>
BRINK_PORTABLE Waves wave_flux(const System& system, int axis) {
  return {.gamma = system.gamma,
          .of_waves = system.scheme.variables == Variables::characteristic ? 1.0 : 0.0,
          .speed = splitting_speed(system, axis)};
}

/// Returns pick<Dim, FaceFlux>() for choices known at run time.
template <class Placement, class Pick>
StageFunction with_face_flux(const System& system, const Pick& pick) {
  const auto with_width = [&]<int Dim, int R>() -> StageFunction {
    if constexpr (Placement::keeps_order) {
      if (needs_whole_faces(system.scheme))
        return pick.template operator()<Dim, WaveFlux<Dim, R, Placement>>();
    }
    return pick.template operator()<Dim, ComponentFlux<R, Placement>>();
  };
  return with_dimensions(system.layout.dimensions, [&]<int Dim>() {
    if (stencil_width(system.scheme) == 3) return with_width.template operator()<Dim, 3>();
    if (stencil_width(system.scheme) == 4) return with_width.template operator()<Dim, 4>();
    return with_width.template operator()<Dim, 5>();
  });
}

}  // namespace brink::solver
