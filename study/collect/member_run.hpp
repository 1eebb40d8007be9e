#pragma once

#include <functional>

#include "brink/solver/simulation.hpp"
#include "study/ensemble.hpp"

namespace brink::study {

/// One thing that is kept of each member on one grid.
struct Harvest {
  enum class Kind { field, clipping, numbers };

  Kind kind = Kind::field;
  Quantity quantity = Quantity::rho;  ///< of a field
  MemberStore* store = nullptr;
  Ensemble* ensemble = nullptr;

  /// How its values are stored.
  [[nodiscard]] Grid stored_grid(Index values) const;
};

struct MemberStart {
  double time = 0;
  Totals totals;
};

/// The numbers that describe a finished run on those ranks. Any thread may call it.
using Summarise =
    std::function<std::vector<double>(const Member&, Simulation&, const MemberStart&, const Communicator&)>;

/// Runs a member on the grid of a level, and returns what each harvest wants. Their members get how it ended.
/// The fields are empty if it blew up, or if a coarser grid cannot hold the problem. Collective.
std::vector<Field> solve_member(Problem problem, int level, Index number, std::span<Harvest* const> harvests,
                                const Summarise& summarise, const Execution& execution);

}  // namespace brink::study
