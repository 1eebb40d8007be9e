#pragma once

#include <string>
#include <vector>

#include "io/table/input_table.hpp"
#include "io/warn.hpp"

namespace brink::jobs {

/// The rows, ascending, that surely summarise the others: their numbers are statistics of those, and they
/// have a label that says so or form a footer together. It warns of them, and of rows that show only one such
/// sign. The numbers are some columns of the file.
std::vector<Index> find_summary_rows(const io::InputTable& file, const Table& numbers,
                                     const std::string& origin, const Warn& warn);

}  // namespace brink::jobs
