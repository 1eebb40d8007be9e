#pragma once

#include "study/collect/member_run.hpp"
#include "study/levels.hpp"

namespace brink::study {

/// What a study keeps of each member.
struct Wanted {
  /// For store_for, in place of a field's name.
  static constexpr const char* numbers = "summary";

  std::vector<std::pair<std::string, Quantity>> fields;
  Summarise summarise;  ///< if it keeps numbers
  /// Null for what is not stored. It is first asked for the first field, on level 0.
  std::function<MemberStore*(const std::string& name, int level)> store_for;
  int ranks_per_member = 1;
};

/// The fields that go with these: a blast's peak has its clipped share.
Index further_fields(const Problem& problem, std::span<const Quantity> quantities);

/// Takes the members from their stores, or else from the solver. The fine runs must have been chosen.
/// Collective.
Collection collect(const ProblemFamily& family, const StudySettings& settings, const Wanted& wanted,
                   const Execution& execution);

}  // namespace brink::study
