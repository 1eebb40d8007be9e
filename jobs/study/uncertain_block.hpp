#pragma once

#include "brink/study.hpp"
#include "io/config/entry.hpp"
#include "io/warn.hpp"

namespace brink::jobs {

/// Sets the uncertain inputs and their correlations, from a `study` block.
void read_uncertain_inputs(const io::Entry& study, const Warn& warn, StudySettings& settings);

}  // namespace brink::jobs
