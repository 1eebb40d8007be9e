#pragma once

#include <string>

#include "brink/dataset.hpp"
#include "io/files.hpp"
#include "io/grid/raster.hpp"
#include "io/netcdf/slice.hpp"
#include "io/warn.hpp"

namespace brink::io {

bool is_netcdf(const Path& path);

/// Unpacks and places the values by the CF conventions. Every complaint is an InputError, and every guess a
/// warning. The variable need not be named if all others are coordinates.
Raster read_netcdf(const Path& path, const std::string& variable, const Slice& slice, const Window& window,
                   const Warn& warn);
Raster read_netcdf(const Dataset& dataset, const std::string& origin, const std::string& variable,
                   const Slice& slice, const Window& window, const Warn& warn);

}  // namespace brink::io
