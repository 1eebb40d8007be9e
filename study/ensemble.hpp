#pragma once

#include <string>
#include <vector>

#include "brink/study.hpp"

namespace brink::study {

/// The members of one role that did not blow up.
struct Ensemble {
  Table points;  ///< in ParameterSpace's coordinates
  std::vector<std::vector<double>> fields;
};

struct Runs {
  Grid grid;
  std::vector<Member> members;
  Ensemble training;
  Ensemble validation;
};

/// Solves the design and the validation runs, several at a time. Collective.
Runs run_members(const ProblemFamily& family, const StudySettings& settings, MemberStore& store,
                 const Execution& execution);

/// "member 3 (x0 = 0.25, energy = 31)", for messages.
std::string describe(const Member& member, const StudySettings& settings);

}  // namespace brink::study
