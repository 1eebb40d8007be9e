// Once a step, the rough faces of an FP32 state are listed. On a GPU, each stage then finds their WENO fluxes
// with full warps, and one pass over the grid applies the linear scheme to the rest. The CPU needs only their
// places.
#pragma once

#include <atomic>
#include <cstdint>

#include "solver/scheme/stage_inputs.hpp"

namespace brink::solver {

/// The rough faces of a region, but for those that the walls list. Their order is arbitrary.
struct RoughList {
  Listed fluxes;
  std::uint32_t* places = nullptr;  ///< of each number
  std::uint32_t* count = nullptr;   ///< If it exceeds the capacity, the list is of no use.

  /// Of all of a state's variables together.
  static constexpr Index most_places = Index{1} << 32;
  /// Tests lower these, to reach the code for large grids. The share is what a list may grow into.
  static inline std::atomic<Index> most_for_all_faces = Index{3} << 23;
  static inline std::atomic<double> share_of_free_memory = 0.25;

  /// At first. A large grid has room for only a part of its faces.
  static Index capacity_for(const Layout& layout) {
    const Index all = layout.dimensions * layout.size;
    if (layout.dimensions == 1 || all <= most_for_all_faces) return all;
    return std::min(all, std::max(layout.size / 16, faces_in_layers(layout, 1)));
  }

  /// At most, in that many layers across the last axis.
  static Index faces_in_layers(const Layout& layout, Index layers) {
    return (layout.dimensions * layers + 1) * layout.stride[layout.dimensions - 1];
  }

  static double bytes_of(Index capacity, const Layout& layout) {
    return static_cast<double>(capacity * (layout.variables() + 1) * sizeof(float));
  }
  static double bytes_for(const Layout& layout) {
    return bytes_of(capacity_for(layout), layout) +
           static_cast<double>(PlaceSet::words_for(layout.dimensions * layout.size) * sizeof(PlaceSet::Word));
  }
};

struct ListedFace {
  int axis;
  std::uint32_t above;  ///< the place of that cell

  BRINK_PORTABLE static ListedFace at(std::uint32_t place, const Layout& layout) {
    const auto size = static_cast<std::uint32_t>(layout.size);
    const int axis = static_cast<int>(place >= size) + static_cast<int>(place / 2 >= size);
    return {axis, place - axis * size};
  }
};

/// Each takes a region that spans the block along all axes but the last.
template <class Eq>
struct OnePassKernels {
  using Kernel = void (*)(const StageInputs<Eq>& inputs, const RoughList& list, int stage,
                          const Block& region, Queue& queue);
  Kernel list_faces;  ///< by the roughness of qⁿ, whatever the stage
  Kernel solve_faces;
  Kernel apply;
};

std::unique_ptr<StageRunner> cpu_one_pass(const StageParts& parts, const Medium& medium, Queue& queue);
std::unique_ptr<StageRunner> gpu_one_pass(const StageParts& parts, const Medium& medium, Queue& queue);

}  // namespace brink::solver
