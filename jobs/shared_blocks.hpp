// Blocks that several kinds of job have in common.
#pragma once

#include <cstdint>

#include "brink/field.hpp"
#include "brink/regions.hpp"
#include "io/config/job_reader.hpp"

namespace brink::jobs {

/// {cells, lower, upper}
Grid read_grid(const io::Entry& entry, const io::Words& keys = {"cells", "lower", "upper"});
/// The grid with the entry's `lower` and `upper`.
Grid with_corners(const io::Entry& entry, Grid grid);

/// A list with one number for each axis.
std::vector<double> read_coordinates(const io::Entry& entry, Index dimensions);
Point read_point(const io::Entry& entry, int dimensions);

std::uint64_t read_seed(const io::Entry& entry, std::uint64_t fallback);

/// All of a `regions` block but its limit.
RegionSettings read_confidence(const io::Entry& entry, RegionSettings settings, io::Words further_keys);

/// A `regions` block; what it leaves out comes from the defaults.
RegionSettings read_region_settings(const io::Entry& entry, const RegionSettings& defaults,
                                    io::Words further_keys = {});

/// Reads only `above` or `below`.
RegionSettings with_threshold(const io::Entry& entry, RegionSettings settings);

}  // namespace brink::jobs
