// The data of `emulate` and `regions`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/config/job_reader.hpp"
#include "io/grid/raster.hpp"
#include "io/warn.hpp"
#include "jobs/data/data_file.hpp"

namespace brink::jobs {

struct DataSource {
  Table inputs;
  Table outputs;
  std::vector<Index> file_rows;  ///< For each row, its row in the table or its cell in the field.
  /// If the data come from a field: all of it within the window, without noise.
  std::optional<io::Raster> field;
  std::string chosen_columns;  ///< A sentence that gives them, if the job left them to Brink.
};

DataSource read_data_source(const io::Entry& entry, const Attachments& attachments, const Warn& warn);

}  // namespace brink::jobs
