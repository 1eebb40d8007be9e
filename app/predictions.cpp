#include "app/predictions.hpp"

#include <fmt/core.h>

#include "io/csv_writer.hpp"
#include "io/vtk.hpp"
#include "io/vtk_index.hpp"

namespace brink::app {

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
