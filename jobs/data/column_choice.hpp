// Which columns of a table are the inputs, and which the outputs.
#pragma once

#include <string>

#include "io/config/entry.hpp"
#include "io/table/input_table.hpp"
#include "io/warn.hpp"

namespace brink::jobs {

struct ColumnChoice {
  io::Words inputs;
  io::Words outputs;
  bool is_reordered = false;  ///< whether the inputs that Brink chose are in another order than the file's
  std::string remark;         ///< a sentence that gives them, unless the job named them all
};

/// The entry's `inputs` and `outputs`, or else the usual ones. It records them. Of the columns that have
/// another use, only those named for an axis can be chosen.
ColumnChoice choose_columns(const io::Entry& entry, const io::InputTable& file,
                            const io::Words& otherwise_used, const std::string& origin, const Warn& warn);

/// As id, well_id and name do.
bool names_a_label(const std::string& name);

/// A list of names, none twice.
io::Words read_names(const io::Entry& entry);

}  // namespace brink::jobs
