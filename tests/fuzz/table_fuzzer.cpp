// For libFuzzer; see scripts/fuzz. A table is either refused, or reads back the same once written out
// cleanly.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "brink/errors.hpp"
#include "io/table/input_table.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace brink;
  Table table;
  try {
    const io::InputTable file({reinterpret_cast<const char*>(data), size}, "fuzz");
    table = file.select(file.names());
  } catch (const InputError&) {
    return 0;
  }
  if (table.columns() == 0 ||
      std::ranges::any_of(table.values, [](double value) { return std::isnan(value); }))
    return 0;

  for (Index column = 0; column < table.columns(); ++column) table.names[column] = fmt::format("c{}", column);
  std::string clean = fmt::format("{}\n", fmt::join(table.names, ","));
  for (Index row = 0; row < table.rows(); ++row) clean += fmt::format("{}\n", fmt::join(table.row(row), ","));
  if (io::InputTable(clean, "clean").select(table.names).values != table.values) std::abort();
  return 0;
}
