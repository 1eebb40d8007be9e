#include "results/flow/row_log.hpp"

#include <fmt/ranges.h>

#include <cstdlib>
#include <sstream>

#include "io/decoding.hpp"
#include "io/table/csv_writer.hpp"

namespace brink::results {
namespace {

/// A last line without its ending was cut short by a kill.
std::string rows_before(const std::string& rows, double time) {
  std::istringstream lines(rows);
  std::string kept;
  for (std::string line;
       std::getline(lines, line) && !lines.eof() && std::strtod(line.c_str(), nullptr) < time;) {
    kept += line + '\n';
  }
  return kept;
}

std::string earlier_rows(Destination& to, const jobs::Restart& restart, const std::string& header,
                         const std::string& stem, const char* subjects) {
  const io::Path here = to.file(stem + ".csv");
  const io::Path beside = restart.path().parent_path() / here.filename();
  const io::Path& earlier = std::filesystem::exists(beside) ? beside : here;
  if (!std::filesystem::exists(earlier)) return {};
  const std::string text = io::read_text(earlier);
  if (text.starts_with(header)) return rows_before(text.substr(header.size()), restart.time());

  std::string message =
      fmt::format("the {} differ from the earlier run's, so {}.csv starts at the restart", subjects, stem);
  if (std::error_code absent; std::filesystem::equivalent(earlier, here, absent)) {
    const io::Path kept = to.file(fmt::format("{}_before_{:04}.csv", stem, restart.number()));
    std::filesystem::rename(here, kept);
    message += "; the earlier file is now " + kept.string();
  }
  to.warn(message);
  return {};
}

}  // namespace

RowLog::RowLog(std::string stem, const io::Words& columns, const char* subjects, const jobs::RunPlan& plan,
               Destination& to)
    : stem_(std::move(stem)), to_(&to) {
  if (columns.size() == 1) return;
  to.ranks().on_root([&] {
    const std::string header = io::csv_line(columns);
    io::write_text(to.file(stem_ + ".csv"),
                   header + (plan.restart ? earlier_rows(to, *plan.restart, header, stem_, subjects) : ""));
  });
}

void RowLog::append(const Table& rows) const {
  if (rows.values.empty()) return;
  to_->ranks().on_root([&] {
    std::string text;
    for (Index row = 0; row < rows.rows(); ++row) text += fmt::format("{}\n", fmt::join(rows.row(row), ","));
    io::append_text(to_->folder() / (stem_ + ".csv"), text);
  });
}

}  // namespace brink::results
