#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace brink {

using Index = std::int64_t;

/// Numbers in named columns, stored row by row.
struct Table {
  std::vector<std::string> names;
  std::vector<double> values;

  static Table zeros(std::vector<std::string> names, Index rows);

  [[nodiscard]] Index columns() const { return std::ssize(names); }
  [[nodiscard]] Index rows() const { return names.empty() ? 0 : std::ssize(values) / columns(); }
  double& at(Index row, Index column) { return values[row * columns() + column]; }
  [[nodiscard]] double at(Index row, Index column) const { return values[row * columns() + column]; }
  [[nodiscard]] std::span<const double> row(Index row) const {
    return std::span(values).subspan(row * columns(), columns());
  }

  [[nodiscard]] std::vector<double> column(Index column) const;
  [[nodiscard]] Table select_rows(std::span<const Index> chosen) const;
  [[nodiscard]] Table select_columns(std::span<const Index> chosen) const;
};

}  // namespace brink
