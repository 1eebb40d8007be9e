#pragma once

#include <memory>

#include "emulator/model.hpp"
#include "emulator/search/neighbour_tree.hpp"
#include "platform/device/queue.hpp"

namespace brink::emulator {

/// A back end, with the scratch memory that it reuses from batch to batch.
class SiteSolver {
 public:
  SiteSolver() = default;
  SiteSolver(const SiteSolver&) = delete;
  SiteSolver& operator=(const SiteSolver&) = delete;
  virtual ~SiteSolver() = default;

  /// Takes each site from neighbour search to prediction. A model without outputs stops at the design.
  virtual void solve(const Batch& batch) = 0;
};

/// The model and the tree lie in that device's memory.
std::unique_ptr<SiteSolver> make_cpu_solver(const Model& model, const TreeView& tree);
std::unique_ptr<SiteSolver> make_gpu_solver(const Model& model, const TreeView& tree, Index batch_size,
                                            Queue& queue);

/// The bytes of scratch memory that one site takes while it is worked on.
double scratch_per_site(const Model& model);

}  // namespace brink::emulator
