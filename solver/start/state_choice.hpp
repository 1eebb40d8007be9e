// When an FP32 state is as right as an FP64 one.
#pragma once

#include "brink/solver/simulation.hpp"

namespace brink::solver {

/// The scheme's own, or the default for this problem.
StatePrecision asked_state(const Problem& problem);

/// `fp32` or `fp64`, as far as is known before the starting state is.
StatePrecision first_state(const Problem& problem);

/// As chosen_precision, but a mixture has only the placement that the CPU would take.
Precision placement_for(const Problem& problem, const Execution& execution);

/// Whether a starting state with these ranges makes waves that stand well above FP32's rounding.
bool is_bold_enough(const Problem& problem, const Ranges& ranges);

}  // namespace brink::solver
