#pragma once

#include <string>
#include <vector>

#include "brink/field.hpp"

namespace brink::io {

/// For each cell of a grid's first two axes, its area on the ground over its area in that projection. Empty
/// if the system is unknown, or is true to 1% there, as it is within a UTM zone.
std::vector<double> true_area_ratios(const std::string& wkt, const Grid& grid);

}  // namespace brink::io
