#pragma once

#include "brink/dataset.hpp"
#include "io/files.hpp"

namespace brink::io {

/// In the classic format with 64-bit offsets, which every reader knows. The arrays must hold numbers, and one
/// with `flag_values` is stored as bytes.
void write_netcdf(const Path& path, const Dataset& dataset);

}  // namespace brink::io
