#pragma once

#include <vector>

#include "solver/boundary/program_loops.hpp"
#include "solver/boundary/programs.hpp"
#include "solver/domain/domain.hpp"

namespace brink::solver {

/// The sides that vary in time, if the device can evaluate them.
class ProgrammedSides {
 public:
  /// Whether all of a side's functions have programs.
  static bool can_take(const Problem& problem, const Boundary& boundary);

  /// The sides' roots are still to be found. The domain must outlive this.
  ProgrammedSides(const Domain& domain, const WallView& walls, std::vector<ProgrammedSide> sides);

  void queue_tables(Clock* clock, Moments moments) const;

 private:
  int add(const Boundary& boundary, std::vector<BoundaryNode>& nodes);

  const Domain* domain_;
  WallView walls_;
  Programs programs_;
  Buffer<BoundaryNode> nodes_;
  Buffer<ProgrammedSide> sides_;
};

}  // namespace brink::solver
