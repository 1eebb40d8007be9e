// The map projection of a field, by the CF conventions.
#pragma once

#include <span>
#include <string>

#include "io/netcdf/coordinates.hpp"
#include "io/warn.hpp"

namespace brink::io::netcdf {

/// The variable that the field's `grid_mapping` names, or null. Of several, as in "utm: x y wgs84: lat lon",
/// it is that of the field's own dimensions.
const Variable* grid_mapping_of(const File& file, const Variable& field);

/// As well-known text, in the axes' own unit. Empty unless they are a map's x and y, and with a warning if
/// GDAL cannot read it.
std::string projection_of(const Variable& mapping, std::span<const Coordinate> axes, const Warn& warn);

}  // namespace brink::io::netcdf
