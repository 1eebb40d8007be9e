// The numbers that describe a member's run, of which a study's scalars are some.
#pragma once

#include <optional>
#include <vector>

#include "brink/solver/simulation.hpp"
#include "jobs/study/collected.hpp"
#include "study/collect/member_run.hpp"

namespace brink::jobs {

/// Those of its summary, which are in the same order for all members.
std::vector<double> numbers_of(const Case& site, Simulation& simulation, const study::MemberStart& start,
                               const Communicator& ranks);

/// Where a study's scalars lie among those.
class ScalarPlaces {
 public:
  ScalarPlaces() = default;
  /// From the nominal case at its start. Fails at a scalar that a run does not have.
  ScalarPlaces(io::JobReader& job, const Collected& collected, Simulation& start, const Communicator& ranks);

  /// Leaves the collected numbers with the scalars alone, notes their ranges, and warns of any that could
  /// still rise.
  void pick(Collected& collected, Session& session) const;

 private:
  struct Place {
    Index value = 0;
    std::optional<Index> may_rise;  ///< of its probe or solid
    /// Of the ends of its range. A number that has no grid error is both.
    std::optional<std::array<Index, 2>> ends;
  };

  std::vector<Place> places_;
};

}  // namespace brink::jobs
