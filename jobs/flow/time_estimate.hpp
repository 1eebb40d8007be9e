#pragma once

#include <optional>

#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

/// On one rank, and without writing results.
struct TimeEstimate {
  double steps = 0;
  double run_seconds = 0;
  std::optional<double> study_seconds;  ///< for its members
};

enum class TrialLength { thorough, brief };

/// From a short trial on a coarser grid. There is none for a small case, or if the trial fails.
std::optional<TimeEstimate> estimate_time(const Case& run_case, Device device,
                                          TrialLength trial = TrialLength::thorough);

}  // namespace brink::jobs
