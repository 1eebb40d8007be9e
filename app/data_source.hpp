// The data and the sites of `emulate` and `regions`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "brink/field.hpp"
#include "io/job.hpp"

namespace brink::app {

using Warn = std::function<void(const std::string&)>;

struct DataSource {
  Table inputs;
  Table outputs;
  std::vector<Index> file_rows;  ///< For each row, its row in the table or its cell in the field.
  std::optional<Field> field;    ///< If the data come from one: all of it within the window, without noise.
};

struct Sites {
  Table points;
  std::optional<Grid> grid;  ///< If the points are its cells.
  Table truth;               ///< Those outputs that are known at the sites.
};

DataSource read_data_source(const io::Entry& entry, const Warn& warn);

Sites read_sites(const io::Entry& entry, const DataSource& source);

}  // namespace brink::app
