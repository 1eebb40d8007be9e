#pragma once

#include <vector>

#include "io/netcdf/coordinates.hpp"
#include "io/warn.hpp"

namespace brink::io::netcdf {

/// The coordinates that are x, y and z: those that are named, or else those that the file suggests. Between
/// them they vary along every dimension that is not cut, or this throws InputError and asks for a cut.
std::vector<Coordinate> spatial_axes(const File& file, const Coordinates& coordinates, const Slab& slab,
                                     const Words& named, const Warn& warn);

/// Its dimensions that are not cut.
std::vector<int> varies_along(const Coordinate& coordinate, const Slab& slab);

}  // namespace brink::io::netcdf
