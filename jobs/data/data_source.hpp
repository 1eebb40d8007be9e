// The data of `emulate` and `regions`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "brink/regions.hpp"
#include "io/config/job_reader.hpp"
#include "io/grid/raster.hpp"
#include "io/warn.hpp"
#include "jobs/data/data_file.hpp"
#include "jobs/data/sensor_places.hpp"
#include "jobs/data/sites.hpp"

namespace brink::jobs {

struct DataSource {
  Table inputs;
  Table outputs;
  std::vector<Index> file_rows;  ///< For each row, its row in the table or its cell in the field.
  /// If the data come from a field: all of it within the window, without noise.
  std::optional<io::Raster> field;
  std::string chosen_columns;  ///< A sentence that gives them, if the job left them to Brink.
  Sampling sampling{};
  Table extras{};                 ///< Those of the further columns that the table has.
  bool is_reordered = false;      ///< Whether Brink has put the inputs in another order than the table's.
  std::vector<Reading> readings;  ///< Of the first output, if any is a bound.
  std::string system;             ///< Of the inputs, if the job states it and its sites have a boundary.
};

/// What a job wants of a table besides its inputs and outputs.
struct Extras {
  io::Words keys;
  io::Words columns;
  bool takes_bounds = false;  ///< such as <5, in the outputs
};

DataSource read_data_source(const io::Entry& entry, const Attachments& attachments, const Warn& warn,
                            const Extras& extras = {});

/// The column that the entry's `noise_sd` names, if it does.
io::Words noise_columns(const io::Entry& entry);
/// That of each row, from that column or one number; empty without the key.
std::vector<double> read_noise_sd(const io::Entry& entry, const DataSource& source);

/// The inputs, outputs and rows that sensors at some of a field's cells give.
DataSource sample_cells(const Sites& cells, const Sampling& sampling);

}  // namespace brink::jobs
