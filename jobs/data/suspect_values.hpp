// Numbers in a file that are probably not data.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/table/input_table.hpp"
#include "io/warn.hpp"

namespace brink::jobs {

/// Warns of a usual code for "no data", such as -9999, that lies apart from the other values.
void warn_of_no_data_codes(std::span<const double> values, const std::string& where, const Warn& warn);

/// The rows that summarise the others, by both their label and their numbers. It warns of each, and of rows
/// that show only one of those two signs. The numbers are some columns of the file.
std::vector<Index> find_summary_rows(const io::InputTable& file, const Table& numbers,
                                     const std::string& origin, const Warn& warn);

}  // namespace brink::jobs
