// Data with names: a table whose columns may hold text, and arrays as a NetCDF file or xarray holds them.
#pragma once

#include <string>
#include <vector>

#include "brink/by_name.hpp"
#include "brink/tree.hpp"

namespace brink {

/// One of the two is empty.
struct Column {
  std::vector<double> numbers;
  std::vector<std::string> text;

  [[nodiscard]] Index size() const { return std::ssize(numbers) + std::ssize(text); }
};

using Columns = ByName<Column>;

/// Its coordinates are among its arrays, and their attributes follow the CF conventions.
struct Dataset {
  struct Array {
    std::vector<std::string> dimensions;  ///< The slowest first.
    std::vector<Index> shape;
    Column values;
    bool is_single = false;         ///< Whether the numbers come from single precision.
    Tree attributes = Tree::map();  ///< Each is text, a number or a list of numbers.
  };

  ByName<Array> arrays;
  Tree attributes = Tree::map();
};

}  // namespace brink
