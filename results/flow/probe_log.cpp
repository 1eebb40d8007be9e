#include "results/flow/probe_log.hpp"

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

std::string earlier_rows(Destination& to, const jobs::Restart& restart, const std::string& header) {
  const io::Path here = to.file("probes.csv");
  const io::Path beside = restart.path().parent_path() / "probes.csv";
  const io::Path& earlier = std::filesystem::exists(beside) ? beside : here;
  if (!std::filesystem::exists(earlier)) return {};
  const std::string text = io::read_text(earlier);
  if (text.starts_with(header)) return rows_before(text.substr(header.size()), restart.time());

  std::string message = "the probes differ from the earlier run's, so probes.csv starts at the restart";
  if (std::error_code absent; std::filesystem::equivalent(earlier, here, absent)) {
    const io::Path kept = to.file(fmt::format("probes_before_{:04}.csv", restart.number()));
    std::filesystem::rename(here, kept);
    message += "; the earlier file is now " + kept.string();
  }
  to.warn(message);
  return {};
}

}  // namespace

ProbeLog::ProbeLog(const jobs::RunPlan& plan, Destination& to) : to_(&to) {
  if (plan.run_case.probe_names.empty()) return;
  to.ranks().on_root([&] {
    const std::string header = io::csv_line(plan.probe_columns());
    io::write_text(to.file("probes.csv"),
                   header + (plan.restart ? earlier_rows(to, *plan.restart, header) : ""));
  });
}

void ProbeLog::append(const Table& rows) const {
  to_->ranks().on_root([&] {
    std::string text;
    for (Index row = 0; row < rows.rows(); ++row) text += fmt::format("{}\n", fmt::join(rows.row(row), ","));
    io::append_text(to_->folder() / "probes.csv", text);
  });
}

}  // namespace brink::results
