#pragma once

#include <string>
#include <vector>

namespace brink::io {

/// Values at the points of a grid or of a table, under the name that a file gives them.
struct NamedArray {
  std::string name;
  std::vector<double> values;
  int components = 1;  ///< a vector's components lie together
};

using Arrays = std::vector<NamedArray>;

}  // namespace brink::io
