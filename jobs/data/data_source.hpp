// The data of `emulate` and `regions`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/config/job_reader.hpp"
#include "io/grid/raster.hpp"
#include "jobs/data/data_file.hpp"
#include "jobs/warn.hpp"

namespace brink::jobs {

struct DataSource {
  Table inputs;
  Table outputs;
  std::vector<Index> file_rows;  ///< For each row, its row in the table or its cell in the field.
  /// If the data come from a field: all of it within the window, without noise.
  std::optional<io::Raster> field;
};

DataSource read_data_source(const io::Entry& entry, const Attachments& attachments, const Warn& warn);

/// The entry's `variable` in that file, cut by its `index`, `select` and `window`.
io::Raster read_raster(const io::Entry& entry, const DataFile& file);

/// A list of names, none twice.
io::Words read_names(const io::Entry& entry);

}  // namespace brink::jobs
