// Results about a NetCDF field, in its own coordinates and by the CF conventions.
#pragma once

#include "jobs/findings.hpp"

namespace brink::results {

/// These have no arrays unless the sites have a frame.
Dataset dataset_of(const jobs::SiteRegions& found);
Dataset dataset_of(const jobs::PredictedSites& predicted);

}  // namespace brink::results
