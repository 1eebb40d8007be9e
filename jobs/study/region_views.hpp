#pragma once

#include "jobs/flow/site/views.hpp"
#include "jobs/regions/site_regions.hpp"

namespace brink::jobs {

/// A study's regions on a grid as zones, with the nominal solids, and then its mean. In 3D they are shown on
/// the ground, or in the layer that has most of them, and in two projections.
std::vector<View> region_views(const Case& site, const SiteRegions& found);

}  // namespace brink::jobs
