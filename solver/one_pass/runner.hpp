#pragma once

#include "solver/one_pass/rough_list.hpp"
#include "solver/state/equations.hpp"

namespace brink::solver {

/// In a step with more rough faces than the list holds, each stage lists and takes a slab at a time, which
/// gives the same bits.
template <class Eq>
class OnePassRunner : public StageRunner {
 public:
  OnePassRunner(const StageInputs<Eq>& inputs, const OnePassKernels<Eq>& kernels, Index capacity,
                Queue& queue)
      : inputs_(inputs),
        kernels_(kernels),
        words_(queue, PlaceSet::words_for(Eq::dimensions * inputs.layout.size)),
        fluxes_(queue, Eq::variables * capacity, true),
        places_(queue, capacity),
        count_(queue, 1),
        list_{{{words_.data()}, fluxes_.data(), capacity}, places_.data(), count_.data()} {
    inputs_.rough_fluxes = list_.fluxes;
  }

  [[nodiscard]] bool takes_parts() const override { return false; }
  [[nodiscard]] bool waits_for_device() const override {
    return places_.size() < Eq::dimensions * inputs_.layout.size;
  }

  void run(int number, const Block& region, Queue& queue) override {
    if (number == 0) {
      kernels_.list_faces(inputs_, list_, number, region, queue);
      is_crowded_ = waits_for_device() && count_.to_host().front() > places_.size();
    }
    const Tiling slabs = Tiling::of(region, is_crowded_ ? slab_shape() : region.cells);
    for (Index n = 0; n < slabs.tiles.size(); ++n) {
      if (is_crowded_) kernels_.list_faces(inputs_, list_, number, slabs.tile(n), queue);
      kernels_.solve_faces(inputs_, list_, number, slabs.tile(n), queue);
      kernels_.apply(inputs_, list_, number, slabs.tile(n), queue);
    }
  }

 private:
  [[nodiscard]] Index3 slab_shape() const {
    const Layout& layout = inputs_.layout;
    Index layers = 1;
    while (RoughList::faces_in_layers(layout, layers + 1) <= places_.size()) ++layers;
    return replaced(layout.cells, Eq::dimensions - 1, layers);
  }

  StageInputs<Eq> inputs_;
  OnePassKernels<Eq> kernels_;
  Buffer<PlaceSet::Word> words_;
  NumberBuffer fluxes_;
  Buffer<std::uint32_t> places_;
  Buffer<std::uint32_t> count_;
  RoughList list_;
  bool is_crowded_ = false;
};

/// Runs the kernels that pick<Eq, R>() returns.
template <class Pick>
std::unique_ptr<StageRunner> with_one_pass(const StageParts& parts, const Gas& gas, Index capacity,
                                           Queue& queue, const Pick& pick) {
  return with_equations_in<float>(parts.layout.dimensions, gas, [&]<class Eq>(const Eq& equations) {
    const OnePassKernels<Eq> kernels =
        with_stencil_width(parts.rules.scheme, [&]<int R>() { return pick.template operator()<Eq, R>(); });
    return std::unique_ptr<StageRunner>(
        std::make_unique<OnePassRunner<Eq>>(StageInputs<Eq>{parts, equations}, kernels, capacity, queue));
  });
}

}  // namespace brink::solver
