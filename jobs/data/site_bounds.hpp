// Leaves out the sites beyond a surveyed area.
#pragma once

#include "jobs/data/data_source.hpp"

namespace brink::jobs {

/// A grid over the polygons that `inside` names, with any `cells` that the entry gives. It records it.
Grid grid_around_plots(const io::Entry& entry, const DataSource& source);

/// Keeps those that are `within` a distance of the data's places, which is in km for lonlat, and `inside` a
/// map's polygons. The sites must have their system by then.
void bound_sites(const io::Entry& entry, const Table& data_places, Coordinates coordinates, Sites& sites,
                 const Warn& warn);

}  // namespace brink::jobs
