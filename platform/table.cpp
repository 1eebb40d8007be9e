#include "brink/table.hpp"

#include <algorithm>
#include <utility>

namespace brink {

Table Table::zeros(std::vector<std::string> names, Index rows) {
  std::vector<double> values(rows * names.size());
  return {std::move(names), std::move(values)};
}

std::vector<double> Table::column(Index column) const {
  std::vector<double> result(rows());
  for (Index r = 0; r < std::ssize(result); ++r) result[r] = at(r, column);
  return result;
}

Table Table::select_rows(std::span<const Index> chosen) const {
  Table result = zeros(names, std::ssize(chosen));
  for (Index r = 0; r < std::ssize(chosen); ++r)
    std::ranges::copy(row(chosen[r]), result.values.begin() + r * columns());
  return result;
}

Table Table::select_columns(std::span<const Index> chosen) const {
  Table result;
  for (const Index c : chosen) result.names.push_back(names[c]);
  result.values.reserve(rows() * chosen.size());
  for (Index r = 0; r < rows(); ++r) {
    for (const Index c : chosen) result.values.push_back(at(r, c));
  }
  return result;
}

}  // namespace brink
