#pragma once

#include "brink/study.hpp"

namespace brink::study {

struct TableVerdict {
  bool design_is_a_sample = true;  ///< as in Ensemble
  std::vector<std::string> grave_warnings;
};

/// Throws InputError, naming the key that would settle it, if runs that somebody else planned contradict the
/// inputs' distributions. The first `settings.runs` points train the emulator, and may come from any design
/// that covers the distributions. The others validate, so they must be draws from those.
TableVerdict check_table(const Table& points, const StudySettings& settings);

}  // namespace brink::study
