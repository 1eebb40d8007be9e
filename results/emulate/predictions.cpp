#include "results/emulate/predictions.hpp"

#include <fmt/format.h>

#include "io/grid/vtk.hpp"
#include "io/grid/vtk_index.hpp"
#include "io/table/csv_writer.hpp"

namespace brink::results {

void write_predicted_fields(const jobs::PredictedFields& predicted, Destination& to) {
  const Index count = std::ssize(predicted.fields);
  if (count == 0) return;
  io::write_csv(to.file("predictions.csv"), predicted.all_places(), predicted.all_arrays());
  if (!predicted.fill_the_grid()) return;
  io::write_vtk_image(to.file("predictions.vti"), predicted.grid, predicted.arrays(0));
  if (count > 1) {
    std::vector<io::TimeStep> series;
    for (Index row = 0; row < count; ++row) {
      series.push_back(
          {.time = static_cast<double>(row), .file = to.file(fmt::format("predictions_{:04}.vti", row))});
      io::write_vtk_image(series.back().file, predicted.grid, predicted.arrays(row));
    }
    io::write_vtk_series(to.file("predictions.pvd"), series);
  }
}

}  // namespace brink::results
