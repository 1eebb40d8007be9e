// Leaves out the sites beyond a surveyed area.
#pragma once

#include "jobs/data/data_source.hpp"

namespace brink::jobs {

/// Keeps those that are `within` a distance of the data's places, which is in km for lonlat, and `inside` a
/// map's polygons. The sites must have their system by then.
void bound_sites(const io::Entry& entry, const Table& data_places, Coordinates coordinates, Sites& sites,
                 const Warn& warn);

}  // namespace brink::jobs
