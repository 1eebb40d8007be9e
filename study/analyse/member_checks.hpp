#pragma once

#include <vector>

#include "study/ensemble.hpp"

namespace brink::study {

/// The grave warnings that the members give about `subject`, such as "the regions", whatever is asked of
/// them. Throws NumericalError if too few are left for an emulator.
std::vector<Warning> check_members(const Ensemble& ensemble, const StudySettings& settings,
                                   const char* subject);

}  // namespace brink::study
