#include "app/probe_log.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <sstream>

#include "app/names.hpp"
#include "io/csv_writer.hpp"

namespace brink::app {
namespace {

std::string header_for(const Case& run_case) {
  io::Words names{"time"};
  for (const std::string& probe : run_case.probe_names) {
    names.push_back(probe + "_rho");
    for (int axis = 0; axis < run_case.problem.grid.dimensions; ++axis) {
      names.push_back(probe + "_" + io::name_of(quantity_names, velocity_quantities[axis]));
    }
    names.push_back(probe + "_p");
  }
  return io::csv_line(names);
}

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

std::string earlier_rows(Invocation& invocation, const Restart& restart, const std::string& header) {
  const io::Path here = invocation.output("probes.csv");
  const io::Path beside = restart.path().parent_path() / "probes.csv";
  const io::Path& earlier = std::filesystem::exists(beside) ? beside : here;
  if (!std::filesystem::exists(earlier)) return {};
  const std::string text = io::read_text(earlier);
  if (text.starts_with(header)) return rows_before(text.substr(header.size()), restart.time());

  std::string message = "the probes differ from the earlier run's, so probes.csv starts at the restart";
  if (std::error_code absent; std::filesystem::equivalent(earlier, here, absent)) {
    const io::Path kept = invocation.output(fmt::format("probes_before_{:04}.csv", restart.number()));
    std::filesystem::rename(here, kept);
    message += "; the earlier file is now " + kept.string();
  }
  invocation.warn(message);
  return {};
}

}  // namespace

ProbeLog::ProbeLog(Invocation& invocation, const Case& run_case, const Restart* restart)
    : path_(invocation.options().output / "probes.csv"),
      ranks_(invocation.ranks()),
      dimensions_(run_case.problem.grid.dimensions),
      has_probes_(!run_case.probe_names.empty()) {
  if (!has_probes_) return;
  ranks_.on_root([&] {
    const std::string header = header_for(run_case);
    io::write_text(invocation.output("probes.csv"),
                   header + (restart != nullptr ? earlier_rows(invocation, *restart, header) : ""));
  });
}

void ProbeLog::update(Simulation& simulation) const {
  if (!has_probes_) return;
  const std::vector<ProbeSample> samples = simulation.take_probe_samples();
  ranks_.on_root([&] {
    std::string text;
    for (const ProbeSample& sample : samples) {
      text += fmt::format("{}", sample.time);
      for (const GasState& state : sample.states) {
        text += fmt::format(",{},{},{}", state.rho,
                            fmt::join(std::span(state.velocity).first(dimensions_), ","), state.p);
      }
      text += '\n';
    }
    io::append_text(path_, text);
  });
}

}  // namespace brink::app
