#pragma once

#include "brink/study.hpp"

namespace brink::study {

/// Solves one member, and notes in it how the run ended. The field is empty if the flow blows up.
Field solve_member(const Problem& problem, Quantity quantity, const Execution& execution, Member& member);

}  // namespace brink::study
