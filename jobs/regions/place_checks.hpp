// Mistakes in coordinates, which the numerics would answer without complaint: swapped axes, unlike units, a
// slip in one row, or the wrong reference system.
#pragma once

#include "jobs/regions/regions_job.hpp"
#include "jobs/session.hpp"

namespace brink::jobs {

void check_places(const RegionsJob& job, Session& session);

/// Far from all observations, a "surely" rests on the trend alone.
void warn_of_far_answers(const RegionsProblem& problem, const Regions& regions, Session& session);

/// A sentence about where on Earth the job's `crs` puts the observations; empty without one.
std::string place_in_words(const RegionsJob& job);

}  // namespace brink::jobs
