#include "app/run_set.hpp"

#include <fmt/core.h>

#include "app/data_source.hpp"
#include "io/hdf5.hpp"
#include "platform/require.hpp"

namespace brink::app {

RunSet read_run_set(const io::Entry& entry) {
  entry.allow({"files", "variable", "parameters", "window"});
  const io::Entry files = entry["files"];
  const std::vector<io::Path> paths = files.files();
  if (paths.size() < 3)
    files.fail(fmt::format("the emulator needs at least 3 runs, and this matches {}", paths.size()));
  RunSet runs{.variable = entry["variable"].text(), .parameters = {.names = read_names(entry["parameters"])}};
  if (runs.parameters.names.empty()) entry["parameters"].fail("name at least one");
  for (const io::Path& path : paths) {
    entry.blame([&] {
      const io::Hdf5File file(path);
      for (const std::string& name : runs.parameters.names)
        runs.parameters.values.push_back(file.parameter(name));
    });
    io::Raster field = read_raster(entry, path);
    if (!all_finite(field.values)) files.fail(path.string() + " has cells without a value");
    if (runs.fields.empty()) runs.cells = Sites::of(field, runs.variable);
    if (field.grid != runs.cells.grid) {
      files.fail(fmt::format("{} has another grid than {}", path.string(), paths.front().string()));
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

}  // namespace brink::app
