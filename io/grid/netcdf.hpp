#pragma once

#include <map>
#include <string>

#include "io/files.hpp"
#include "io/grid/raster.hpp"

namespace brink::io {

/// Where to cut a variable along the axes that are not x, y or z, by their names in the file.
struct Slice {
  std::map<std::string, Index> index;    ///< 0-based positions
  std::map<std::string, double> select;  ///< coordinate values
};

bool is_netcdf(const Path& path);

/// Unpacks the values by the CF conventions. Axes of one entry need no cut. Every complaint is an InputError.
Raster read_netcdf(const Path& path, const std::string& variable, const Slice& slice);

}  // namespace brink::io
