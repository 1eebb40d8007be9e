#pragma once

#include "app/data_source.hpp"
#include "app/sites.hpp"
#include "brink/regions.hpp"

namespace brink::app {

struct RegionsJob {
  std::string variable;
  Sites sites;
  RegionsProblem problem;
  bool is_exact = false;  ///< A whole field, which is only thresholded.
};

struct CoverageJob {
  RegionsProblem problem;
  SyntheticExperiment experiment;
};

/// The top-level keys of each.
io::Words regions_job_keys();
io::Words coverage_job_keys();

RegionsJob read_regions_job(io::Job& job, const Warn& warn);
CoverageJob read_coverage_job(io::Job& job);

}  // namespace brink::app
