#pragma once

#include <algorithm>
#include <limits>

#include "platform/device/devices.hpp"
#include "solver/one_pass/rough_list.hpp"
#include "solver/state/equations.hpp"

namespace brink::solver {

/// A list that is too short grows, if there is room to spare. If not, each stage of that step lists and takes
/// a slab at a time, which gives the same bits.
template <class Eq>
class OnePassRunner : public StageRunner {
 public:
  OnePassRunner(const StageInputs<Eq>& inputs, const OnePassKernels<Eq>& kernels, Queue& queue)
      : inputs_(inputs),
        kernels_(kernels),
        words_(queue, PlaceSet::words_for(all_faces())),
        count_(queue, 1) {
    make_list(RoughList::capacity_for(inputs.layout), queue);
  }

  [[nodiscard]] bool takes_parts() const override { return false; }
  [[nodiscard]] bool waits_for_device() const override { return places_.size() < all_faces(); }

  void prepare(int number, Queue& queue) override {
    const Block whole = inputs_.layout.interior();
    if (number == 0) {
      kernels_.list_faces(inputs_, list_, number, whole, queue);
      const Index count = waits_for_device() ? count_.to_host().front() : 0;
      if (count > places_.size() && try_to_hold(count, queue))
        kernels_.list_faces(inputs_, list_, number, whole, queue);
      is_crowded_ = count > places_.size();
    }
    if (!is_crowded_) kernels_.solve_faces(inputs_, list_, number, whole, queue);
  }

  void run(int number, const Block& region, Queue& queue) override {
    if (!is_crowded_) return kernels_.apply(inputs_, list_, number, region, queue);
    const Tiling slabs = Tiling::of(region, slab_shape());
    for (Index n = 0; n < slabs.tiles.size(); ++n) {
      for (const auto kernel : std::array{kernels_.list_faces, kernels_.solve_faces, kernels_.apply})
        kernel(inputs_, list_, number, slabs.tile(n), queue);
    }
  }

 private:
  [[nodiscard]] Index all_faces() const { return Eq::dimensions * inputs_.layout.size; }

  void make_list(Index capacity, Queue& queue) {
    fluxes_ = {};
    places_ = {};
    fluxes_ = NumberBuffer(queue, Eq::variables * capacity, true);
    places_ = Buffer<std::uint32_t>(queue, capacity);
    list_ = {{{words_.data()}, fluxes_.data(), capacity}, places_.data(), count_.data()};
    inputs_.rough_fluxes = list_.fluxes;
  }

  /// A retried step lists every face, but is too rare to deserve the room.
  bool try_to_hold(Index count, Queue& queue) {
    const Index capacity = std::min({count + count / 4, all_faces(), Index{std::numeric_limits<int>::max()}});
    const bool may_grow = count <= capacity &&
                          count < Eq::dimensions * inputs_.layout.interior().size() / 10 * 9 &&
                          RoughList::bytes_of(capacity, inputs_.layout) <
                              RoughList::share_of_free_memory * free_memory(queue.device());
    if (may_grow) make_list(capacity, queue);
    return may_grow;
  }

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
std::unique_ptr<StageRunner> with_one_pass(const StageParts& parts, const Medium& medium, Queue& queue,
                                           const Pick& pick) {
  return with_equations_in<float>(parts.layout.dimensions, medium, [&]<class Eq>(const Eq& equations) {
    const OnePassKernels<Eq> kernels = with_stencil_width<Eq>(
        parts.rules.scheme, [&]<int R>() { return pick.template operator()<Eq, R>(); });
    return std::unique_ptr<StageRunner>(
        std::make_unique<OnePassRunner<Eq>>(StageInputs<Eq>{parts, equations}, kernels, queue));
  });
}

}  // namespace brink::solver
