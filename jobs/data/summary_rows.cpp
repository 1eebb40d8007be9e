#include "jobs/data/summary_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "platform/require.hpp"

namespace brink::jobs {
namespace {

/// The same statistics of each column.
using Statistics = std::vector<std::vector<double>>;

class Moments {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    const double change = value - mean_;
    mean_ += change / ++count_;
    squares_ += change * (value - mean_);
  }

  [[nodiscard]] double sd() const { return std::sqrt(squares_ / (count_ - 1)); }
  /// Those that a row of data is unlikely to match by chance or by design.
  [[nodiscard]] std::vector<double> statistics() const {
    const double variance = squares_ / count_;
    return {count_,      mean_,    mean_ * count_,          sd(), std::sqrt(variance),
            sd() * sd(), variance, sd() / std::sqrt(count_)};
  }

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// The least, the quartiles and the greatest, as spreadsheets and pandas interpolate them.
std::vector<double> quartiles_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  std::vector<double> quartiles(5, NAN);
  for (std::size_t k = 0; k < quartiles.size() && !values.empty(); ++k) {
    const std::size_t place = k * (values.size() - 1);
    quartiles[k] = std::lerp(values[place / 4], values[(place + 3) / 4], static_cast<double>(place % 4) / 4);
  }
  return quartiles;
}

/// How far a number may have been rounded, if it kept two digits or more.
double rounding_in(double value) {
  double unit = 1;
  while (unit > 1e-9 && std::abs(std::remainder(value, unit)) > 1e-6 * unit) unit /= 10;
  return std::min(unit / 2, 0.05 * std::abs(value));
}

/// Some rows of a table, which another row may summarise.
class DataRows {
 public:
  explicit DataRows(const Table& numbers) : numbers_(&numbers), moments_(numbers.columns()) {}

  [[nodiscard]] Index count() const { return std::ssize(rows_); }
  void add(Index row) {
    rows_.push_back(row);
    quartiles_.clear();
    for (Index c = 0; c < numbers_->columns(); ++c) moments_[c].add(numbers_->at(row, c));
  }

  [[nodiscard]] bool have_a_moment_in(Index row) const {
    Statistics statistics;
    for (const Moments& column : moments_) statistics.push_back(column.statistics());
    return matches(row, statistics);
  }

  bool have_any_statistic_in(Index row) {
    if (have_a_moment_in(row)) return true;
    if (quartiles_.empty()) {
      const Table part = numbers_->select_rows(rows_);
      for (Index c = 0; c < part.columns(); ++c) quartiles_.push_back(quartiles_of(part.column(c)));
    }
    return matches(row, quartiles_);
  }

 private:
  [[nodiscard]] bool matches(Index row, const Statistics& statistics) const {
    for (std::size_t k = 0; k < statistics.front().size(); ++k) {
      bool all_match = true;
      for (Index c = 0; c < numbers_->columns() && all_match; ++c) {
        const double value = numbers_->at(row, c);
        all_match =
            std::abs(value - statistics[c][k]) <= std::max(0.01 * moments_[c].sd(), rounding_in(value));
      }
      if (all_match) return true;
    }
    return false;
  }

  const Table* numbers_;
  std::vector<Index> rows_;
  std::vector<Moments> moments_;
  Statistics quartiles_;
};

/// The last rows of a table, if each is a statistic of all above them.
struct Footer {
  std::vector<Index> rows;
  Index suspect = -1;  ///< without such rows, one near the end that is a moment of earlier ones

  Footer(const Table& numbers, const std::vector<Index>& complete) {
    constexpr Index longest = 12;
    constexpr Index fewest_above = 8;
    DataRows above(numbers);
    Index next = 0;
    for (Index start = std::max(fewest_above, std::ssize(complete) - longest); start < std::ssize(complete);
         ++start) {
      while (next < complete[start]) above.add(next++);
      const std::span<const Index> last = std::span(complete).subspan(start);
      const auto moment = std::ranges::find_if(last, [&](Index row) { return above.have_a_moment_in(row); });
      if (moment == last.end()) continue;
      if (moment == last.begin() && suspect < 0) suspect = *moment;
      if (!std::ranges::all_of(last, [&](Index row) { return above.have_any_statistic_in(row); })) continue;
      rows.assign(last.begin(), last.end());
      suspect = rows.front();
      return;
    }
  }
};

}  // namespace

std::vector<Index> find_summary_rows(const io::InputTable& file, const Table& numbers,
                                     const std::string& origin, const Warn& warn) {
  const std::map<Index, std::string>& labels = file.summary_labels();
  std::vector<Index> complete;
  for (Index row = 0; row < numbers.rows(); ++row) {
    if (all_finite(numbers.row(row))) complete.push_back(row);
  }
  const Footer footer(numbers, complete);
  std::vector<Index> summaries;
  if (footer.rows.size() > 1) {
    summaries = footer.rows;
    warn(fmt::format("{}:{}: left out the {} rows from here on, which summarise those above", origin,
                     file.line_of(summaries.front()), summaries.size()));
  } else if (footer.suspect >= 0 && !labels.contains(footer.suspect)) {
    warn(fmt::format(
        "{}:{}: this row is the mean, sum or spread of those above, but is used as data; if it is a "
        "summary, start it with #",
        origin, file.line_of(footer.suspect)));
  }
  if (labels.empty()) return summaries;

  const Index end = summaries.empty() ? numbers.rows() : summaries.front();
  DataRows plain(numbers);
  for (Index row = 0; row < end; ++row) {
    if (!labels.contains(row)) plain.add(row);
  }
  bool has_doubted = false;
  for (const auto& [row, label] : labels) {
    if (row >= end || !all_finite(numbers.row(row))) continue;
    if (plain.count() >= 3 && plain.have_any_statistic_in(row)) {
      summaries.push_back(row);
      warn(fmt::format("{}:{}: left out the row '{}', which summarises the others", origin, file.line_of(row),
                       label));
    } else if (!std::exchange(has_doubted, true)) {
      warn(fmt::format("{}:{}: the row '{}' is used as data; if it is a summary, start it with #", origin,
                       file.line_of(row), label));
    }
  }
  std::ranges::sort(summaries);
  return summaries;
}

}  // namespace brink::jobs
