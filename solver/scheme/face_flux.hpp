// A face flux is a type that holds the formulas for the flux through one face: ComponentFlux, which takes a
// variable at a time, or WaveFlux, which takes them all. The back ends in cpu/ and gpu/ have it as a template
// argument, and only decide how memory is walked.
#pragma once

#include "solver/scheme/component_flux.hpp"
#include "solver/scheme/stage_inputs.hpp"
#include "solver/scheme/wave_flux.hpp"
#include "solver/state/equations.hpp"

namespace brink::solver {

// The stages of an FP64 state. Each placement is compiled in a translation unit of its own, in cpu/ and gpu/.
template <class Placement>
std::unique_ptr<StageRunner> cpu_stage(const StageParts& parts, const Gas& gas);
template <class Placement>
std::unique_ptr<StageRunner> gpu_stage(const StageParts& parts, const Gas& gas);
/// Likewise for mixtures, whose only placement is FP64.
std::unique_ptr<StageRunner> cpu_mixture_stage(const StageParts& parts, const Medium& medium);
std::unique_ptr<StageRunner> gpu_mixture_stage(const StageParts& parts, const Medium& medium);

/// Runs the function that pick<Eq, FaceFlux>() returns, for choices known at run time.
template <class Placement, class Pick>
std::unique_ptr<StageRunner> with_face_flux(const StageParts& parts, const Gas& gas, const Pick& pick) {
  const Scheme& scheme = parts.rules.scheme;
  return with_ideal_gas_in<double>(parts.layout.dimensions, gas, [&]<class Eq>(const Eq& equations) {
    const auto function = with_stencil_width<Eq>(scheme, [&]<int R>() {
      if constexpr (Placement::keeps_order) {
        if (needs_whole_faces(scheme)) return pick.template operator()<Eq, WaveFlux<Eq, R, Placement>>();
      }
      return pick.template operator()<Eq, ComponentFlux<R, Placement>>();
    });
    return std::unique_ptr<StageRunner>(
        std::make_unique<PlainRunner<Eq>>(StageInputs<Eq>{parts, equations}, function));
  });
}

template <class Pick>
std::unique_ptr<StageRunner> with_mixture_flux(const StageParts& parts, const Medium& medium,
                                               const Pick& pick) {
  return with_mixture_in<double>(parts.layout.dimensions, medium, [&]<class Eq>(const Eq& equations) {
    return std::unique_ptr<StageRunner>(std::make_unique<PlainRunner<Eq>>(
        StageInputs<Eq>{parts, equations}, pick.template operator()<Eq, NativeWaves<Eq, 3>>()));
  });
}

}  // namespace brink::solver
