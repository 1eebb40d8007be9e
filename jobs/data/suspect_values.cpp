#include "jobs/data/suspect_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "platform/contains.hpp"
#include "platform/device/portable.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

/// Data can be large, but are seldom a million times the next value.
constexpr double huge_code = 0.99e20;
constexpr double huge_code_ratio = 1e6;

bool looks_like_a_code(double value) {
  constexpr auto sizes = std::to_array<float>(
      {99,    99.9F, 99.99F, 999,   999.25F,  999.9F, 999.99F, 8888,        9999,         9999.9F, 9999.99F,
       32767, 32768, 65535,  99999, 99999.9F, 999999, 9999999, 99999999.0F, 999999999.0F, 0x1p31F, 0x1p32F});
  const double size = std::abs(value);
  return size >= huge_code || value == -9 || std::ranges::binary_search(sizes, static_cast<float>(size));
}

/// What a footer may say of a column.
struct ColumnStatistics {
  std::vector<double> common;  ///< mean, sum and both kinds of standard deviation
  std::vector<double> others;
  double sd = 0;

  explicit ColumnStatistics(std::vector<double> values) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.size() < 3) return;
    const auto count = static_cast<double>(values.size());
    const double sum = std::reduce(values.begin(), values.end());
    double squares = 0;
    for (const double value : values) squares += square(value - sum / count);
    sd = std::sqrt(squares / (count - 1));
    common = {sum / count, sum, sd, std::sqrt(squares / count)};
    const auto ranked = [&](std::size_t rank) {
      std::ranges::nth_element(values, values.begin() + static_cast<Index>(rank));
      return values[rank];
    };
    const auto [least, most] = std::ranges::minmax(values);
    const double median = std::midpoint(ranked((values.size() - 1) / 2), ranked(values.size() / 2));
    others = {least, most, median, count, square(sd), squares / count, sd / std::sqrt(count)};
  }
};

/// Whether one statistic gives every number of the row, to the few digits that a footer shows.
bool matches_a_statistic(std::span<const double> row, const std::vector<ColumnStatistics>& columns,
                         std::vector<double> ColumnStatistics::* kind) {
  for (std::size_t k = 0; k < (columns.front().*kind).size(); ++k) {
    bool matches = true;
    for (std::size_t c = 0; c < row.size() && matches; ++c) {
      const std::vector<double>& statistics = columns[c].*kind;
      matches = k < statistics.size() && std::abs(row[c] - statistics[k]) <= 0.01 * columns[c].sd;
    }
    if (matches) return true;
  }
  return false;
}

std::vector<ColumnStatistics> statistics_of(const Table& numbers, const std::vector<Index>& rows) {
  const Table part = numbers.select_rows(rows);
  std::vector<ColumnStatistics> columns;
  columns.reserve(part.columns());
  for (Index c = 0; c < part.columns(); ++c) columns.emplace_back(part.column(c));
  return columns;
}

/// Of the last three rows, the first that summarises all those above it.
void warn_of_unlabelled_footer(const io::InputTable& file, const Table& numbers, std::vector<Index> rows,
                               const std::string& origin, const Warn& warn) {
  constexpr std::size_t fewest_rows = 8;
  Index found = -1;
  for (int tried = 0; tried < 3 && rows.size() > fewest_rows; ++tried) {
    const Index last = rows.back();
    rows.pop_back();
    if (matches_a_statistic(numbers.row(last), statistics_of(numbers, rows), &ColumnStatistics::common))
      found = last;
  }
  if (found < 0) return;
  warn(fmt::format(
      "{}:{}: this row is the mean, sum or standard deviation of those above, but is used as data; "
      "if it is a summary, start it with #",
      origin, file.line_of(found)));
}

}  // namespace

void warn_of_no_data_codes(std::span<const double> values, const std::string& where, const Warn& warn) {
  constexpr std::size_t most_codes = 4;
  std::map<double, Index> codes;
  double least = INFINITY;
  double most = -least;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (looks_like_a_code(value) && (codes.size() < most_codes || codes.contains(value))) {
      ++codes[value];
    } else {
      least = std::min(least, value);
      most = std::max(most, value);
    }
  }
  if (least > most) return;
  for (const auto& [code, count] : codes) {
    const bool is_apart =
        std::abs(code) >= huge_code
            ? std::abs(code) > huge_code_ratio * std::max(-least, most)
            : std::max(least - code, code - most) > (most - least) / 2 || (code < 0 && least >= 0);
    if (!is_apart) continue;
    warn(fmt::format(
        "{0}: {1} occurs {2} and is used as data, though the other values are from {3:.6g} to {4:.6g}; "
        "if it stands for no value, set missing: [{1}]",
        where, code, count == 1 ? "once" : fmt::format("{} times", count), least, most));
  }
}

std::vector<Index> find_summary_rows(const io::InputTable& file, const Table& numbers,
                                     const std::string& origin, const Warn& warn) {
  const std::map<Index, std::string>& labels = file.summary_labels();
  std::vector<Index> plain;
  for (Index row = 0; row < numbers.rows(); ++row) {
    if (!labels.contains(row)) plain.push_back(row);
  }
  warn_of_unlabelled_footer(file, numbers, plain, origin, warn);
  if (labels.empty()) return {};

  const std::vector<ColumnStatistics> columns = statistics_of(numbers, plain);
  std::vector<Index> summaries;
  bool has_doubted = false;
  for (const auto& [row, label] : labels) {
    const std::span<const double> values = numbers.row(row);
    if (!all_finite(values)) continue;
    if (matches_a_statistic(values, columns, &ColumnStatistics::common) ||
        matches_a_statistic(values, columns, &ColumnStatistics::others)) {
      summaries.push_back(row);
      warn(fmt::format("{}:{}: left out the row '{}', which summarises the others", origin, file.line_of(row),
                       label));
    } else if (!std::exchange(has_doubted, true)) {
      warn(fmt::format("{}:{}: the row '{}' is used as data; if it is a summary, start it with #", origin,
                       file.line_of(row), label));
    }
  }
  return summaries;
}

}  // namespace brink::jobs
