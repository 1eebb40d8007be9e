// A face flux is a type that holds the formulas for the flux through one face. The back ends in cpu/ and gpu/
// take it as a template argument, and only decide how memory is walked. It has:
//
//   Splitting    whose split() turns a cell's state into two fluxes, of type Splitting::Value
//   width        the cells that it reads on each side of a face
//   is_by_wave   if false, at() gives one variable's flux, as in ComponentFlux; if true, Stencils gives the
//                strength of each wave and then the whole flux, as in CharacteristicFlux
#pragma once

#include "brink/solver.hpp"
#include "solver/scheme/characteristic_flux.hpp"
#include "solver/scheme/component_flux.hpp"
#include "solver/stage.hpp"

namespace brink::solver {

template <class FaceFlux>
using SplitValue = FaceFlux::Splitting::Value;

/// Returns pick<Dim, FaceFlux>() for choices known at run time.
template <class Placement, class Pick>
StageFunction with_face_flux(int dimensions, const Scheme& scheme, const Pick& pick) {
  const auto with_width = [&]<int Dim, int R>() -> StageFunction {
    if constexpr (Placement::keeps_order) {
      if (scheme.variables == Variables::characteristic)
        return pick.template operator()<Dim, CharacteristicFlux<R, Placement>>();
    }
    return pick.template operator()<Dim, ComponentFlux<R, Placement>>();
  };
  return with_dimensions(dimensions, [&]<int Dim>() {
    if (stencil_width(scheme) == 3) return with_width.template operator()<Dim, 3>();
    if (stencil_width(scheme) == 4) return with_width.template operator()<Dim, 4>();
    return with_width.template operator()<Dim, 5>();
  });
}

}  // namespace brink::solver
