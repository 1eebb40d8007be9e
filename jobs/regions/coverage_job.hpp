#pragma once

#include "jobs/regions/regions_job.hpp"

namespace brink::jobs {

/// Fields that are drawn from the problem's own model.
struct SyntheticCoverageJob {
  RegionsProblem problem;
  SyntheticExperiment experiment;
};

/// A real field, which is sampled again and again.
struct FieldCoverageJob {
  RegionsJob regions;
  Index replicates = 0;

  [[nodiscard]] Trial trial(Index replicate, const SimulationSettings& simulation) const;
};

/// The top-level keys of the synthetic kind. The other has those of a regions job.
io::Words synthetic_job_keys();

bool covers_a_real_field(io::JobReader& job);

SyntheticCoverageJob read_synthetic_job(io::JobReader& job, const Attachments& attachments, const Warn& warn);
FieldCoverageJob read_field_coverage_job(io::JobReader& job, const Attachments& attachments,
                                         const Warn& warn);

}  // namespace brink::jobs
