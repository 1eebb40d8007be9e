// A study's report, and the tables that its text shares with it.
#pragma once

#include "brink/study.hpp"
#include "io/spelling.hpp"

namespace brink::results {

/// Each region's coverage with its interval, a row each under a header.
std::vector<io::Words> coverage_table(const Validation& validation);
/// Each parameter's Sobol indices, likewise.
std::vector<io::Words> sensitivity_table(const StudySettings& settings, const StudyResult& result);

}  // namespace brink::results
