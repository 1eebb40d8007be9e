// The band of a blast's recovered load. That is already the best estimate, so the band need not climb from a
// clipped value. It is the load's usual range, widened where the run shows that it is in trouble.
#pragma once

#include "study/analyse/grid_band.hpp"
#include "study/levels.hpp"

namespace brink::study {

/// The band that a region needs in order to hold at all sites is a multiple of the one below. Over random
/// sites and limits in 3D, that multiple is lognormal. It is smaller in 2D.
inline constexpr double band_size_log_sd = 0.4;

/// Below this, the band was hardly tried.
inline constexpr double least_tried_resolution = 12;

/// The median of that multiple, for a load on the case's grid.
double median_band_size(const RecoveredLoad& load, const Ensemble& own, const ParameterSpace& space);

/// Of one member, which has the load on the first two levels. The size scales the band's logarithm.
Band band_of_load(const Collection& collection, const std::string& name, Index member, const SiteLinks& links,
                  double size);

}  // namespace brink::study
