// The data of `emulate` and `regions`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/config/job_reader.hpp"
#include "io/grid/raster.hpp"
#include "io/warn.hpp"
#include "jobs/data/data_file.hpp"
#include "jobs/data/sites.hpp"

namespace brink::jobs {

/// Sensors that are mimicked on a field.
struct Sampling {
  Index count = 0;
  double noise_sd = 0;
  std::uint64_t seed = 1;
};

struct DataSource {
  Table inputs;
  Table outputs;
  std::vector<Index> file_rows;  ///< For each row, its row in the table or its cell in the field.
  /// If the data come from a field: all of it within the window, without noise.
  std::optional<io::Raster> field;
  std::string chosen_columns;  ///< A sentence that gives them, if the job left them to Brink.
  Sampling sampling{};
  Table extras{};             ///< Those of the further columns that the table has.
  bool is_reordered = false;  ///< Whether Brink has put the inputs in another order than the table's.
};

/// What a job wants of a table besides its inputs and outputs.
struct Extras {
  io::Words keys;
  io::Words columns;
};

DataSource read_data_source(const io::Entry& entry, const Attachments& attachments, const Warn& warn,
                            const Extras& extras = {});

/// The inputs, outputs and rows that sensors at some of a field's cells give.
DataSource sample_cells(const Sites& cells, const Sampling& sampling);

}  // namespace brink::jobs
