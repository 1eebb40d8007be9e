#include "app/run_set.hpp"

#include <fmt/core.h>

#include "app/data_source.hpp"
#include "io/csv_writer.hpp"
#include "io/hdf5.hpp"
#include "io/vtk.hpp"
#include "io/vtk_index.hpp"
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

io::Arrays prediction_arrays(const std::string& name, PredictedField values) {
  return {{.name = name + "_mean", .values = std::move(values.mean)},
          {.name = name + "_sd", .values = std::move(values.sd)},
          {.name = name + "_lower", .values = std::move(values.lower)},
          {.name = name + "_upper", .values = std::move(values.upper)}};
}

void write_predicted_fields(Invocation& invocation, const std::string& variable, const Sites& cells,
                            const Table& parameters, const std::vector<PredictedField>& fields) {
  Table places{.names = parameters.names};
  std::ranges::copy(cells.points.names, std::back_inserter(places.names));
  io::Arrays all = prediction_arrays(variable, {});
  std::vector<io::TimeStep> series;
  for (Index site = 0; site < parameters.rows(); ++site) {
    const io::Arrays arrays = prediction_arrays(variable, fields[site]);
    for (std::size_t k = 0; k < all.size(); ++k)
      std::ranges::copy(arrays[k].values, std::back_inserter(all[k].values));
    for (Index cell = 0; cell < cells.points.rows(); ++cell) {
      std::ranges::copy(parameters.row(site), std::back_inserter(places.values));
      std::ranges::copy(cells.points.row(cell), std::back_inserter(places.values));
    }
    const Grid grid = cells.grid.value_or(Grid{});
    if (site == 0) io::write_vtk_image(invocation.output("predictions.vti"), grid, arrays);
    if (fields.size() == 1) continue;
    series.push_back({.time = static_cast<double>(site),
                      .file = invocation.output(fmt::format("predictions_{:04}.vti", site))});
    io::write_vtk_image(series.back().file, grid, arrays);
  }
  if (!series.empty()) io::write_vtk_series(invocation.output("predictions.pvd"), series);
  io::write_csv(invocation.output("predictions.csv"), places, all);
}

}  // namespace brink::app
