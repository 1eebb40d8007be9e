#include "solver/gpu/stage.cuh"

namespace brink::solver {

std::unique_ptr<StageRunner> gpu_mixture_stage(const StageParts& parts, const Medium& medium) {
  return with_mixture_flux(parts, medium,
                           [&]<class Eq, class FaceFlux>() { return cuda::prepare_stage<Eq, FaceFlux>(); });
}

}  // namespace brink::solver
