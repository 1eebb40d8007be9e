#include "io/table/layout.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/coordinate_names.hpp"
#include "io/table/geo_eas.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

bool is_name_or_year(const std::string& cell) {
  const bool is_year =
      cell.size() == 4 && cell >= "1800" && cell <= "2200" && Cell::of(cell).mark == Cell::Mark::none;
  return is_year || (Cell::of(cell).kind != Cell::Kind::number && cell.find_first_of("0123456789") != 0);
}

/// Such as "-----", under a header.
bool is_ruler(const Record& comment) {
  return std::ranges::all_of(comment.cells, [](const std::string& cell) {
    return cell.find_first_not_of("-=_*#+|~. \t") == std::string::npos;
  });
}

/// Whether its cells count up from the first number, after so many empty ones. pandas calls unnamed columns
/// 0, 1, 2 ..., after an empty cell for its row labels.
bool counts_columns(const Record& row, std::size_t empty_cells, std::size_t first = 0) {
  for (std::size_t c = 0; c < row.cells.size(); ++c) {
    if (row.cells[c] != (c < empty_cells ? "" : std::to_string(first + c - empty_cells))) return false;
  }
  return row.cells.size() >= 3;
}

/// The commonest width among rows with a number, and which of its columns hold numbers.
RowShape shape_of(const std::vector<Record>& rows) {
  std::map<std::size_t, int> widths;
  std::size_t width = 0;
  int most = 0;
  for (const Record& row : rows) {
    if (count_of(Cell::Kind::number, row) == 0 || ++widths[row.cells.size()] <= most) continue;
    width = row.cells.size();
    most = widths[width];
  }
  std::vector<int> lead(width);  // of numbers over text, among those rows
  for (const Record& row : rows) {
    if (row.cells.size() != width || count_of(Cell::Kind::number, row) == 0) continue;
    for (std::size_t c = 0; c < width; ++c) {
      const Cell::Kind kind = row.values[c].kind;
      lead[c] += (kind == Cell::Kind::number ? 3 : 0) - (kind == Cell::Kind::text ? 1 : 0);
    }
  }
  RowShape shape;
  for (const int margin : lead) shape.is_numeric.push_back(margin > 0);
  return shape;
}

/// The first rows of a table, as one separator would cut them.
class Sample {
 public:
  /// If the format gives the header's line, the text begins there.
  Sample(std::string_view text, char separator, const TableFormat& format)
      : separator_(separator), header_line_(format.header_line) {
    constexpr std::size_t most_rows = 200;
    constexpr std::size_t most_cells = 100'000;
    RecordReader reader(text, separator, format, std::max<Index>(1, header_line_.value_or(1)));
    std::vector<Record> numbered_rows;
    std::size_t cells = 0;
    for (Record record; std::max(rows_.size(), numbered_rows.size()) < most_rows && cells < most_cells &&
                        reader.next(record);) {
      if (record.line == header_line_) {
        // Whatever it holds, it is no data.
        std::ranges::fill(record.values, Cell{});
      } else if (record.is_comment) {
        if (!is_ruler(record)) comments_.push_back(record);
        if (record.is_numbered) numbered_rows.push_back(record.as_row());
        continue;
      }
      cells += rows_.emplace_back(record).cells.size();
    }
    shape_ = shape_of(rows_);
    if (shape_.is_numeric.empty()) shape_ = shape_of(numbered_rows);
    width_ = shape_.is_numeric.size();
    take_labelled_rows();
    data_ = std::ranges::find_if(rows_, [&](const Record& row) { return is_data(row); }) - rows_.begin();
  }

  /// The share of cells that are numbers, and 1 more if a header matches them.
  [[nodiscard]] double merit() const {
    double numbers = 0;
    for (const Record& row : std::span(rows_).subspan(data_)) {
      if (row.cells.size() == width_) numbers += static_cast<double>(count_of(Cell::Kind::number, row));
    }
    if (numbers == 0) return 0;
    // Rows such as 1,5 also read as one column with decimal commas, but only under a header that is one name.
    if (width_ == 1 && data_ > 0 && rows_[data_ - 1].cells[0].find_first_of(",;|\t") != std::string::npos)
      return 0;
    return numbers / static_cast<double>(width_ * (rows_.size() - data_)) +
           (data_ > 0 && is_header(rows_[data_ - 1]) ? 1 : 0);
  }

  [[nodiscard]] TableLayout layout(const std::string& origin) const {
    TableLayout found = names_and_start(origin);
    found.shape = shape_;
    // The table's reader must see the comments just above the data, which may be rows.
    const auto first = std::ranges::find(rows_, found.first_line, &Record::line);
    const auto above =
        std::ranges::upper_bound(comments_, first == rows_.begin() ? 0 : first[-1].line, {}, &Record::line);
    if (above != comments_.end()) found.first_line = std::min(found.first_line, above->line);
    return found;
  }

 private:
  void take_labelled_rows() {
    const auto is_row = [&](const Record& comment) { return shape_.is_labelled_row(comment); };
    for (const Record& comment : comments_) {
      if (is_row(comment)) rows_.push_back(comment.as_row());
    }
    std::erase_if(comments_, is_row);
    std::ranges::sort(rows_, {}, &Record::line);
  }

  [[nodiscard]] TableLayout names_and_start(const std::string& origin) const {
    const std::size_t width = data_ < rows_.size() || rows_.empty() ? width_ : rows_.front().cells.size();
    require(width <= TableLayout::most_columns, "{}: a table has at most {} columns", origin,
            TableLayout::most_columns);
    require(data_ < rows_.size(), "{}: the table has no rows of numbers", origin);
    if (header_line_ == 0) return numbered(rows_.front().line);
    if (header_line_) {
      require(rows_[0].line == header_line_ && is_header(rows_[0]),
              "{}:{}: this line is no header for the {} cells of line {}", origin, *header_line_, width_,
              rows_[data_].line);
      return named(rows_[0], rows_[1].line, origin);
    }
    const auto header =
        std::find_if(rows_.begin(), rows_.begin() + static_cast<Index>(data_), [&](const Record& row) {
          const bool is_title =
              (&row + 1)->follows_gap && &row + 1 != &rows_[data_] && is_header(*(&row + 1));
          return is_header(row) && !is_title;
        });
    if (header - rows_.begin() == static_cast<Index>(data_)) return without_header(origin);
    return named(*header, header[1].line, origin);
  }

  [[nodiscard]] bool is_data(const Record& row) const { return shape_.fits(row) && !counts_columns(row, 1); }

  /// R writes row labels as a first column, and gives it no cell in the header.
  [[nodiscard]] bool has_row_labels() const {
    const auto rows = std::span(rows_).subspan(data_);
    return !shape_.is_numeric[0] || rows.front().starts_quoted ||
           std::ranges::all_of(rows, [&](const Record& row) {
             return row.cells[0] == std::to_string(&row - rows.data() + 1);
           });
  }

  /// Whether it names every column of numbers, but perhaps the first.
  [[nodiscard]] bool is_header(const Record& row) const {
    if (data_ == rows_.size()) return false;
    const std::size_t shift = row.cells.size() + 1 == width_ && has_row_labels() ? 1 : 0;
    for (std::size_t c = shift; c < width_; ++c) {
      if (c > 0 && shape_.is_numeric[c] && (c - shift >= row.cells.size() || row.cells[c - shift].empty()))
        return false;
    }
    const auto beyond = row.cells.begin() + static_cast<Index>(std::min(width_, row.cells.size()));
    return std::all_of(beyond, row.cells.end(), [](const std::string& cell) { return cell.empty(); });
  }

  [[nodiscard]] TableLayout named(const Record& header, Index first_line, const std::string& origin) const {
    Words names = header.cells;
    require(count_of(Cell::Kind::number, header) == 0 || counts_columns(header, 1) ||
                std::ranges::all_of(names, is_name_or_year),
            "{}:{}: this row has both numbers and text, so it could be a header or faulty data; mend it, put "
            "a row of names above it, or set header_line",
            origin, header.line);
    if (names.size() + 1 == width_ && has_row_labels()) names.insert(names.begin(), "");
    names.resize(width_);
    std::set<std::string> seen;
    for (std::string& name : names) {
      if (name == "Unnamed: 0") name.clear();  // pandas' row labels, saved twice
      require(name.empty() || seen.insert(name).second, "{}:{}: two columns are named '{}'", origin,
              header.line, name);
    }
    return {.separator = separator_, .names = names, .has_header = true, .first_line = first_line};
  }

  [[nodiscard]] TableLayout without_header(const std::string& origin) const {
    const Record& first = rows_[data_];
    require(data_ == 0,
            "{}:{}: this row is no header for the {} cells of line {}; mend it, start it with #, or set "
            "separator",
            origin, rows_[data_ - (data_ > 0 ? 1 : 0)].line, width_, first.line);
    require(
        !counts_columns(first, 0),
        "{}:{}: this row could be data or the columns' numbers; put a row of names in its place or above it, "
        "or set header_line",
        origin, first.line);
    // NumPy writes its header as a comment.
    const std::span above(comments_.begin(),
                          std::ranges::lower_bound(comments_, first.line, {}, &Record::line));
    const bool is_commented = !above.empty() && could_be_header(above.back());
    TableLayout layout = is_commented ? named(above.back(), first.line, origin) : numbered(first.line);
    layout.has_header = false;
    for (const Record& comment : above.first(above.size() - (is_commented ? 1 : 0))) {
      if (!could_be_header(comment) && !names_places(comment)) continue;
      layout.doubt = fmt::format(
          "{}:{}: this comment was not taken as the header, so the columns are {}; "
          "if it is, set header_line: {}",
          origin, comment.line, abridge(layout.names, 6), comment.line);
    }
    return layout;
  }

  /// A spreadsheet's column of row numbers is often called just #.
  [[nodiscard]] bool could_be_header(const Record& comment) const {
    const Index unnamed = comment.cells[0].empty() ? 1 : 0;
    return comment.cells.size() == width_ &&
           unnamed + count_of(Cell::Kind::text, comment) == std::ssize(comment.cells);
  }

  [[nodiscard]] static bool names_places(const Record& comment) {
    return std::ranges::count_if(comment.cells, [](const std::string& cell) {
             return direction_of(cell) != Direction::unknown;
           }) >= 2;
  }

  [[nodiscard]] TableLayout numbered(Index first_line) const {
    TableLayout layout{.separator = separator_, .first_line = first_line};
    for (std::size_t c = 1; c <= width_; ++c) layout.names.push_back(fmt::format("column{}", c));
    return layout;
  }

  char separator_;
  std::optional<Index> header_line_;
  std::vector<Record> rows_;
  std::vector<Record> comments_;
  RowShape shape_;
  std::size_t width_ = 0;
  std::size_t data_ = 0;  ///< the first row that is data
};

}  // namespace

bool RowShape::fits(const Record& row) const {
  if (row.cells.size() != is_numeric.size() || count_of(Cell::Kind::number, row) == 0) return false;
  for (std::size_t c = 0; c < is_numeric.size(); ++c) {
    if (is_numeric[c] && row.values[c].kind == Cell::Kind::text) return false;
  }
  return true;
}

bool RowShape::could_be_row(const Record& comment) const {
  const bool may_have_a_faulty_cell = comment.is_numbered && comment.cells.size() == is_numeric.size() &&
                                      !is_numeric[0] && count_of(Cell::Kind::number, comment) > 1;
  return may_have_a_faulty_cell || fits(comment.as_row());
}

bool RowShape::is_labelled_row(const Record& comment) const {
  return comment.is_numbered && fits(comment.as_row()) && !counts_columns(comment, 0) &&
         !counts_columns(comment, 0, 1);
}

std::string_view from_line(std::string_view text, Index line) {
  for (; line > 1 && !text.empty(); --line)
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  return text;
}

TableLayout TableLayout::of(std::string_view text, const TableFormat& format, const std::string& origin) {
  const std::string_view start =
      from_line(text, format.header_line.value_or(1)).substr(0, std::size_t{4} << 20);
  if (!format.header_line) {
    if (std::optional<TableLayout> layout = geo_eas_layout(start, format)) return *layout;
  }
  if (format.separator) return Sample(start, *format.separator, format).layout(origin);
  Sample best(start, ',', format);
  for (const char separator : {'\t', ';', '|', no_separator, blanks}) {
    if (Sample sample(start, separator, format); sample.merit() > best.merit()) best = std::move(sample);
  }
  return best.layout(origin);
}

}  // namespace brink::io
