#pragma once

#include "io/netcdf/coordinates.hpp"
#include "io/netcdf/slice.hpp"
#include "io/warn.hpp"

namespace brink::io::netcdf {

/// What is left of a field after `index` and `select`, in the file's order. Dimensions of one entry count as
/// cut.
Slab cut(const Coordinates& coordinates, const Slice& slice, const Warn& warn);

}  // namespace brink::io::netcdf
