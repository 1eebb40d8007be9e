#pragma once

#include <span>
#include <vector>

#include "io/netcdf/file.hpp"

namespace brink::io::netcdf {

/// Some entries along each dimension of a field, which is known by its place among the field's own.
struct Slab {
  std::vector<std::vector<Index>> positions;
  std::vector<int> order;  ///< the dimensions that are not cut, the fastest first

  /// The unpacked values of a variable that runs along those dimensions, repeated along any other. It reads
  /// little more of the file than that.
  [[nodiscard]] std::vector<double> read(const Variable& variable, std::span<const int> along) const;
};

/// 0, 1, 2 ...
std::vector<Index> all_positions(std::size_t length);

}  // namespace brink::io::netcdf
