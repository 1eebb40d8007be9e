// The band of a blast's recovered load. That is already the best estimate, so the band need not climb from a
// clipped value. It is the load's usual range, widened where the run shows that it is in trouble.
#pragma once

#include "study/analyse/grid_band.hpp"
#include "study/levels.hpp"

namespace brink::study {

/// Of one member, which has the load on the first two levels.
Band band_of_load(const Collection& collection, const std::string& name, Index member,
                  const SiteLinks& links);

}  // namespace brink::study
