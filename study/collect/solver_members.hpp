#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "study/ensemble.hpp"

namespace brink::study {

/// For members that are not kept.
class NoStore final : public MemberStore {
 public:
  void save(const Member& /*member*/, const Field& /*field*/) override {}
};

/// One thing that is kept of each member.
struct Harvest {
  std::optional<Quantity> quantity;  ///< If empty, it is the numbers that describe the run.
  int halvings = 0;                  ///< of the grid's cells along each axis
  MemberStore* store = nullptr;
  Ensemble ensemble;
};

struct MemberStart {
  double time = 0;
  Totals totals;
};

/// The numbers that describe a finished run. Any thread may call it.
using Summarise = std::function<std::vector<double>(const Member&, Simulation&, const MemberStart&)>;

/// Gives each harvest's ensemble its grid and fields, from its store or else from the solver. A member runs
/// once on each grid, and the harvests of the case's own grid must come first. Collective.
void collect_from_solver(const ProblemFamily& family, const StudySettings& settings,
                         std::span<Harvest> harvests, const Summarise& summarise, const Execution& execution);

}  // namespace brink::study
