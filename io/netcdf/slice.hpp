#pragma once

#include <map>
#include <optional>
#include <string>

#include "brink/table.hpp"
#include "io/spelling.hpp"

namespace brink::io {

/// How to take a field from a NetCDF variable, by the names in its file.
struct Slice {
  /// A coordinate's value: a number, a label or a date.
  struct Value {
    std::string text;
    std::optional<double> number;
  };

  std::map<std::string, Index> index;  ///< 0-based positions at which to cut
  std::map<std::string, Value> select;
  Words axes;  ///< the coordinates that are x, y and z; empty for those that the file suggests

  [[nodiscard]] bool is_empty() const { return index.empty() && select.empty() && axes.empty(); }
};

}  // namespace brink::io
