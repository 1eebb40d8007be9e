// Putting arrays into a result.
#pragma once

#include <utility>

#include "brink/results.hpp"
#include "io/named_array.hpp"

namespace brink::jobs {

/// The table's columns, and then the arrays.
inline Columns columns_of(const Table& table, io::Arrays arrays = {}) {
  Columns columns;
  for (Index c = 0; c < table.columns(); ++c) columns.add(table.names[c], {.numbers = table.column(c)});
  for (io::NamedArray& array : arrays)
    columns.add(std::move(array.name), {.numbers = std::move(array.values)});
  return columns;
}

inline void add_fields(JobResult& result, const Grid& grid, io::Arrays arrays) {
  for (io::NamedArray& array : arrays)
    result.fields.add(std::move(array.name),
                      {.grid = grid, .block = grid.whole(), .values = std::move(array.values)});
}

}  // namespace brink::jobs
