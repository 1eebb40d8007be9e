#include "app/snapshots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/names.hpp"

namespace brink::app {
namespace {

io::NamedArray named_field(const Simulation& simulation, Quantity quantity) {
  return {.name = io::name_of(quantity_names, quantity), .values = simulation.field(quantity).values};
}

io::NamedArray velocity_vector(const Simulation& simulation, const Grid& grid) {
  io::NamedArray vector{.name = "velocity", .values = std::vector<double>(3 * grid.size()), .components = 3};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const Field component = simulation.field(velocity_quantities[axis]);
    for (Index n = 0; n < grid.size(); ++n) vector.values[3 * n + axis] = component.values[n];
  }
  return vector;
}

}  // namespace

SnapshotSeries::SnapshotSeries(const Case& run_case, std::string resolved_case, io::Path folder)
    : case_(&run_case), resolved_case_(std::move(resolved_case)), folder_(std::move(folder)) {}

void SnapshotSeries::add(const Simulation& simulation) {
  if (!series_.empty() && series_.back().time == simulation.time()) return;
  const OutputSettings& output = case_->output;
  const std::string number = fmt::format("{:04}", series_.size());
  series_.push_back({.time = simulation.time(), .file = "fields_" + number + ".vti"});
  if (output.hdf5 && (output.every_time || output.every_steps))
    write_hdf5(simulation, "snapshot_" + number + ".h5");
  if (output.vtk) {
    write_vtk(simulation, series_.back().file);
    io::write_vtk_series(folder_ / "fields.pvd", series_);
  }
}

void SnapshotSeries::add_last(const Simulation& simulation, const std::string& hdf5_name) {
  add(simulation);
  if (case_->output.hdf5) write_hdf5(simulation, hdf5_name);
}

void SnapshotSeries::write_hdf5(const Simulation& simulation, const std::string& name) const {
  const Grid& grid = case_->problem.grid;
  io::Arrays arrays;
  arrays.push_back(named_field(simulation, Quantity::rho));
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    arrays.push_back({.name = std::string("momentum_") + axis_names[axis],
                      .values = simulation.conserved(1 + axis).values});
  }
  arrays.push_back({.name = "energy", .values = simulation.conserved(grid.dimensions + 1).values});
  for (const Quantity field : case_->output.fields) {
    if (field != Quantity::rho) arrays.push_back(named_field(simulation, field));
  }

  io::Metadata metadata{.attributes = {{.name = "time", .value = simulation.time()},
                                       {.name = "step", .value = simulation.steps()},
                                       {.name = "case", .value = resolved_case_}}};
  for (const auto& [parameter, value] : case_->parameters)
    metadata.parameters.push_back({.name = parameter, .value = value});
  io::write_hdf5(folder_ / name, grid, arrays, metadata);
}

void SnapshotSeries::write_vtk(const Simulation& simulation, const std::string& name) const {
  const std::vector<Quantity>& fields = case_->output.fields;
  io::Arrays arrays;
  for (const Quantity field : fields) arrays.push_back(named_field(simulation, field));
  if (std::ranges::find_first_of(fields, velocity_quantities) != fields.end()) {
    arrays.push_back(velocity_vector(simulation, case_->problem.grid));
  }
  io::write_vtk_image(folder_ / name, case_->problem.grid, arrays);
}

}  // namespace brink::app
