#pragma once

#include "brink/regions.hpp"
#include "jobs/data/data_source.hpp"
#include "jobs/data/sites.hpp"

namespace brink::jobs {

struct RegionsJob {
  std::string variable;
  Sites sites;
  RegionsProblem problem;
  bool is_exact = false;  ///< A whole field, which is only thresholded.
  std::string chosen_columns;
};

struct CoverageJob {
  RegionsProblem problem;
  SyntheticExperiment experiment;
};

/// The top-level keys of each.
io::Words regions_job_keys();
io::Words coverage_job_keys();

RegionsJob read_regions_job(io::JobReader& job, const Attachments& attachments, const Warn& warn);
CoverageJob read_coverage_job(io::JobReader& job, const Attachments& attachments, const Warn& warn);

}  // namespace brink::jobs
