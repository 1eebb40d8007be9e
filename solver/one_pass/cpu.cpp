#include "solver/cpu/stage.hpp"
#include "solver/one_pass/cpu_list.hpp"
#include "solver/one_pass/rough_list.hpp"

namespace brink::solver {
namespace {

template <class Eq, int R>
class CpuOnePass : public StageRunner {
 public:
  CpuOnePass(const StageInputs<Eq>& inputs, Queue& queue)
      : inputs_(inputs), words_(queue, PlaceSet::words_for(Eq::dimensions * inputs.layout.size)) {
    inputs_.rough_fluxes.places = {words_.data()};
  }

  [[nodiscard]] bool takes_parts() const override { return false; }
  void prepare(int number, Queue& /*queue*/) override {
    if (number == 0) cpu::list_rough_faces<Eq, R>(inputs_);
  }
  void run(int number, const Block& region, Queue& queue) override {
    cpu::run_stage<Eq, NativeWaves<Eq, R>>(inputs_, number, region, queue);
  }

 private:
  StageInputs<Eq> inputs_;
  Buffer<PlaceSet::Word> words_;
};

}  // namespace

std::unique_ptr<StageRunner> cpu_one_pass(const StageParts& parts, const Medium& medium, Queue& queue) {
  return with_equations_in<float>(parts.layout.dimensions, medium, [&]<class Eq>(const Eq& equations) {
    return with_stencil_width<Eq>(parts.rules.scheme, [&]<int R>() -> std::unique_ptr<StageRunner> {
      return std::make_unique<CpuOnePass<Eq, R>>(StageInputs<Eq>{parts, equations}, queue);
    });
  });
}

}  // namespace brink::solver
