#include "app/snapshots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "app/names.hpp"
#include "io/hdf5.hpp"
#include "io/vtk.hpp"
#include "platform/contains.hpp"
#include "platform/messages.hpp"
#include "solver/problem.hpp"

namespace brink::app {
namespace {

Index number_in(const io::Path& file) {
  const std::string stem = file.stem().string();
  return std::strtoll(stem.substr(stem.rfind('_') + 1).c_str(), nullptr, 10);
}

/// The part of an earlier series that leads up to the snapshot, and that its successors will not overwrite.
std::vector<io::TimeStep> leading_up_to(const Restart& restart, const io::Path& index) {
  std::vector<io::TimeStep> steps = io::read_vtk_series(index);
  std::erase_if(steps, [&](const io::TimeStep& step) {
    const Index number = number_in(step.file);
    const bool is_earlier = number < restart.number() && step.time < restart.time();
    const bool is_same = number == restart.number() && step.time == restart.time();
    return !(is_earlier || is_same) || !std::filesystem::exists(step.file);
  });
  return steps;
}

}  // namespace

bool is_snapshot(const io::Path& name) {
  return name.extension() == ".h5" || name.extension() == ".vti";
}

OutputFolder::Filter history_of(const Restart& restart, const io::Path& folder) {
  const io::Path beside = std::filesystem::absolute(restart.path()).parent_path();
  std::error_code absent;
  const bool is_elsewhere =
      !std::filesystem::equivalent(beside, folder, absent) &&
      (std::filesystem::exists(beside / "fields.pvd") || std::filesystem::exists(beside / "probes.csv"));
  return [=, &restart](const io::Path& name) {
    if (is_elsewhere) return false;
    const std::string first = name.begin()->string();
    if (first.starts_with("snapshot_") || first.starts_with("fields_"))
      return number_in(*name.begin()) <= restart.number();
    std::error_code missing;
    return first == "fields.pvd" || first.starts_with("probes") ||
           std::filesystem::equivalent(folder / name, restart.path(), missing);
  };
}

SnapshotSeries::SnapshotSeries(const Case& run_case, std::string resolved_case, const Simulation& simulation,
                               Invocation& invocation)
    : case_(&run_case),
      resolved_case_(std::move(resolved_case)),
      invocation_(&invocation),
      simulation_(&simulation),
      ranks_(invocation.ranks()) {}

io::Path SnapshotSeries::output(const io::Path& name) const {
  ranks_.on_root([&] { invocation_->output(name); });
  return invocation_->options().output / name;
}

bool SnapshotSeries::take_number() {
  if (step_ == simulation_->steps()) return false;
  step_ = simulation_->steps();
  ++number_;
  return true;
}

void SnapshotSeries::resume(const Restart& restart) {
  number_ = restart.number();
  step_ = simulation_->steps();
  if (!case_->output.vtk) return;
  ranks_.on_root([&] {
    series_ = leading_up_to(restart, restart.path().parent_path() / "fields.pvd");
    if (series_.empty()) series_ = leading_up_to(restart, invocation_->options().output / "fields.pvd");
  });
  write_index();
  const bool is_listed = !series_.empty() && series_.back().time == restart.time();
  if (ranks_.max(is_listed ? 1 : 0) == 0) write_vtk();
}

void SnapshotSeries::add() {
  if (!take_number()) return;
  const OutputSettings& wanted = case_->output;
  if (wanted.hdf5 && wanted.is_series()) write_hdf5(output(numbered("snapshot") + ".h5"));
  if (wanted.vtk) write_vtk();
}

io::Path SnapshotSeries::save(const std::string& name) {
  // HDF5 comes first, because a run that is told to stop may have little time left.
  const bool is_new = take_number();
  const io::Path path = output(name.empty() ? numbered("snapshot") + ".h5" : name);
  write_hdf5(path);
  const OutputSettings& wanted = case_->output;
  if (is_new && !name.empty() && wanted.is_series()) write_hdf5(output(numbered("snapshot") + ".h5"));
  if (is_new && wanted.vtk) write_vtk();
  return path;
}

std::string SnapshotSeries::numbered(const char* stem) const {
  return fmt::format("{}_{:04}", stem, number_);
}

void SnapshotSeries::write_hdf5(const io::Path& path) const {
  const Problem& problem = case_->problem;
  io::Arrays arrays;
  for (const std::string& name : conserved_names(problem.grid.dimensions)) {
    arrays.push_back(
        {.name = name, .values = simulation_->conserved(static_cast<int>(arrays.size())).values});
  }
  for (const auto& [name, quantity] : quantity_names) {
    // A restart needs every peak that is being tracked.
    const std::vector<Quantity>& listed = solver::is_peak(quantity) ? problem.wanted : case_->output.fields;
    if (quantity == Quantity::rho || !contains(listed, quantity)) continue;
    arrays.push_back({.name = name, .values = simulation_->field(quantity).values});
  }

  io::Metadata metadata{.attributes = {{.name = "time", .value = simulation_->time()},
                                       {.name = "step", .value = simulation_->steps()},
                                       {.name = "number", .value = number_},
                                       {.name = "gamma", .value = problem.gas.gamma},
                                       {.name = "case", .value = resolved_case_}}};
  for (const auto& [parameter, value] : case_->parameters)
    metadata.parameters.push_back({.name = parameter, .value = value});
  io::write_hdf5(path, problem.grid, simulation_->block(), arrays, metadata, ranks_);
}

void SnapshotSeries::write_vtk() {
  const Grid& grid = case_->problem.grid;
  const std::vector<Quantity>& fields = case_->output.fields;
  const Block piece = io::vtk_piece(grid, simulation_->block());
  const auto values_of = [&](Quantity quantity) {
    return fetch(simulation_->field(quantity), piece, ranks_).values;
  };

  io::Arrays arrays;
  for (const Quantity field : fields)
    arrays.push_back({.name = io::name_of(quantity_names, field), .values = values_of(field)});
  if (std::ranges::find_first_of(fields, velocity_quantities) != fields.end()) {
    arrays.push_back({.name = "velocity", .values = std::vector<double>(3 * piece.size()), .components = 3});
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const auto listed = std::ranges::find(fields, velocity_quantities[axis]);
      const std::vector<double> component = listed != fields.end() ? arrays[listed - fields.begin()].values
                                                                   : values_of(velocity_quantities[axis]);
      for (Index n = 0; n < piece.size(); ++n) arrays.back().values[3 * n + axis] = component[n];
    }
  }

  const io::Path path = output(numbered("fields") + (ranks_.size() > 1 ? ".pvti" : ".vti"));
  if (ranks_.size() > 1) {
    ranks_.on_root([&] {
      for (int rank = 0; rank < ranks_.size(); ++rank) invocation_->output(io::piece_name(path, rank));
    });
    io::write_vtk_pieces(path, grid, piece, arrays, ranks_);
  } else {
    io::write_vtk_image(path, grid, arrays);
  }
  series_.push_back({.time = simulation_->time(), .file = path});
  write_index();
}

void SnapshotSeries::write_index() const {
  ranks_.on_root([&] { io::write_vtk_series(invocation_->output("fields.pvd"), series_); });
}

}  // namespace brink::app
