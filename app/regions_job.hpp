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

/// The top-level keys of a regions job.
io::Words regions_job_keys();

RegionsJob read_regions_job(io::Job& job, const Warn& warn);

}  // namespace brink::app
