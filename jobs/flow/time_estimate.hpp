#pragma once

#include <optional>

#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

/// On one rank, and without writing a run's results.
struct TimeEstimate {
  double steps = 0;
  double run_seconds = 0;
  std::optional<double> study_seconds;
};

enum class TrialLength { thorough, brief };

/// From short trials on ever finer grids. There is none for a small case, or if they fail. Any study's fine
/// runs must have been chosen.
std::optional<TimeEstimate> estimate_time(const Case& run_case, const StudySettings* study, Device device,
                                          TrialLength trial = TrialLength::thorough);

}  // namespace brink::jobs
