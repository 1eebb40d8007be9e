#include "jobs/data/run_set.hpp"

#include <fmt/core.h>

#include "jobs/data/data_source.hpp"
#include "platform/require.hpp"

namespace brink::jobs {

RunSet read_run_set(const io::Entry& entry, const Attachments& attachments, const Communicator& ranks) {
  entry.allow({"files", "variable", "parameters", "window"});
  const io::Entry files = entry["files"];
  const std::vector<DataFile> found = DataFile::matching(files, attachments);
  if (found.size() < 3)
    files.fail(fmt::format("the emulator needs at least 3 runs, and this matches {}", found.size()));
  RunSet runs{.variable = entry["variable"].text(), .parameters = {.names = read_names(entry["parameters"])}};
  if (runs.parameters.names.empty()) entry["parameters"].fail("name at least one");
  for (const DataFile& file : found) {
    std::ranges::copy(entry.blame([&] { return file.parameters(runs.parameters.names); }),
                      std::back_inserter(runs.parameters.values));
    if (!ranks.is_root() && !runs.fields.empty()) continue;
    io::Raster field = read_raster(entry, file);
    if (!all_finite(field.values)) files.fail(file.name() + " has cells without a value");
    if (runs.fields.empty()) runs.cells = Sites::of(field, runs.variable);
    if (field.grid != runs.cells.grid) {
      files.fail(fmt::format("{} has another grid than {}", file.name(), found.front().name()));
    }
    runs.fields.push_back(std::move(field.values));
  }
  return runs;
}

Table read_parameter_values(const io::Entry& entry, const io::Words& names) {
  Table values{.names = names};
  for (const io::Entry& item : entry.items()) {
    item.allow(names);
    for (const std::string& name : names) values.values.push_back(item[name].number(io::any_number));
  }
  return values;
}

}  // namespace brink::jobs
