#include "solver/cpu/stage.hpp"
#include "solver/one_pass/cpu_list.hpp"
#include "solver/one_pass/runner.hpp"

namespace brink::solver {

std::unique_ptr<StageRunner> cpu_one_pass(const StageParts& parts, const Gas& gas, Queue& queue) {
  return with_one_pass(parts, gas, queue, []<class Eq, int R>() {
    return OnePassKernels<Eq>{
        .list_faces = &cpu::list_rough_faces<Eq, R>,
        .solve_faces = &cpu::solve_rough_faces<Eq, R>,
        .apply = [](const StageInputs<Eq>& inputs, const RoughList& /*list*/, int stage, const Block& region,
                    Queue& on) { cpu::run_stage<Eq, LinearFlux<R>>(inputs, stage, region, on); }};
  });
}

}  // namespace brink::solver
