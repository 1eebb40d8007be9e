// Brink's HDF5 files. A field is a dataset with x varying fastest and the dimension scales /x, /y and /z.
#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "brink/field.hpp"
#include "io/files.hpp"
#include "io/named_array.hpp"

namespace brink::io {

/// Of every file that Brink writes.
inline constexpr Index format_version = 1;

struct Attribute {
  std::string name;
  std::variant<Index, double, std::string> value;
};

struct Metadata {
  std::vector<Attribute> attributes;  ///< of the root, besides format_version
  std::vector<Attribute> parameters;  ///< of the group /parameters
};

void write_hdf5(const Path& path, const Grid& grid, const Arrays& fields, const Metadata& metadata);

/// For scattered points: each array, and each coordinate in /x, /y and /z, is a plain list.
void write_hdf5(const Path& path, const Table& points, const Arrays& arrays, const Metadata& metadata);

Field read_hdf5_field(const Path& path, const std::string& variable);

}  // namespace brink::io
