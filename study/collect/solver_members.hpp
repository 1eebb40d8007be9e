#pragma once

#include "study/ensemble.hpp"

namespace brink::study {

/// Gives a planned ensemble its grid and its fields. It solves the members that the store lacks, several at a
/// time. Collective.
void collect_from_solver(const ProblemFamily& family, const StudySettings& settings, MemberStore& store,
                         const Execution& execution, Ensemble& ensemble);

}  // namespace brink::study
