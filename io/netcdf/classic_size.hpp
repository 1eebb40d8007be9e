#pragma once

#include <span>

#include "io/netcdf/file.hpp"

namespace brink::io::netcdf {

/// Whether it begins as one of the three formats before NetCDF-4 does.
bool is_classic(const Path& path);

/// The library would read zeros past the end of a classic file, so this throws InputError if it was cut off.
void require_whole_classic(const Path& path, int file, std::span<const Variable> variables);

}  // namespace brink::io::netcdf
