#pragma once

#include <string>

#include "io/files.hpp"
#include "io/grid/raster.hpp"
#include "io/netcdf/slice.hpp"
#include "io/warn.hpp"

namespace brink::io {

bool is_netcdf(const Path& path);

/// Unpacks and places the values by the CF conventions. Every complaint is an InputError, and every guess a
/// warning.
Raster read_netcdf(const Path& path, const std::string& variable, const Slice& slice, const Window& window,
                   const Warn& warn);

}  // namespace brink::io
