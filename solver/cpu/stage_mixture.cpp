#include "solver/cpu/stage.hpp"

namespace brink::solver {

std::unique_ptr<StageRunner> cpu_mixture_stage(const StageParts& parts, const Medium& medium) {
  return with_mixture_flux(parts, medium,
                           [&]<class Eq, class FaceFlux>() { return &cpu::run_stage<Eq, FaceFlux>; });
}

}  // namespace brink::solver
