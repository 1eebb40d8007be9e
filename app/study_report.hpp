#pragma once

#include "app/region_results.hpp"
#include "brink/study.hpp"

namespace brink::app {

/// Each region's coverage with its interval, a row each under a header.
std::vector<io::Words> coverage_table(const Validation& validation);
/// Each parameter's Sobol indices, likewise.
std::vector<io::Words> sensitivity_table(const StudySettings& settings, const StudyResult& result);

/// All of a study's report but its warnings and settings.
void add_study(io::Report& report, const RegionResults& regions, const StudySettings& settings,
               const StudyResult& result);

}  // namespace brink::app
