#include "results/flow/snapshots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "io/grid/hdf5.hpp"
#include "io/grid/vtk.hpp"
#include "jobs/names.hpp"

namespace brink::results {
namespace {

using jobs::Restart;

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

bool is_snapshot(const io::Path& name) {
  return name.extension() == ".h5" || name.extension() == ".vti";
}

/// Which of the files in the output folder lead up to the snapshot, and so belong to the run that goes on
/// from it.
FileLedger::Filter history_of(const Restart& restart, const io::Path& folder) {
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

std::string numbered(const char* stem, const Snapshot& snapshot) {
  return fmt::format("{}_{:04}", stem, snapshot.number);
}

}  // namespace

FileLedger::Rules rules_for(const jobs::RunPlan& plan, const io::Path& folder) {
  return {.stays = plan.restart ? history_of(*plan.restart, folder) : nullptr,
          .outlasts_failure = is_snapshot};
}

SnapshotSeries::SnapshotSeries(const jobs::RunPlan& plan, Destination& to) : plan_(&plan), to_(&to) {
  if (!plan.restart) return;
  const Restart& restart = *plan.restart;
  last_number_ = restart.number();
  if (!plan.run_case.output.vtk) return;
  std::vector<io::TimeStep> series;
  to.ranks().on_root([&] {
    series = leading_up_to(restart, restart.path().parent_path() / "fields.pvd");
    if (series.empty()) series = leading_up_to(restart, to.folder() / "fields.pvd");
    io::write_vtk_series(to.file("fields.pvd"), series);
  });
  has_index_ = true;
  const bool is_listed = !series.empty() && series.back().time == restart.time();
  if (to.ranks().max(is_listed ? 1 : 0) > 0) last_listed_ = restart.number();
}

io::Path SnapshotSeries::add(const Snapshot& snapshot) {
  // HDF5 comes first, because a run that is told to stop may have little time left.
  const io::Path written = write_hdf5(snapshot, hdf5_names(snapshot));
  if (plan_->run_case.output.vtk && snapshot.number != last_listed_) write_vtk(snapshot);
  last_number_ = snapshot.number;
  return written;
}

io::Path SnapshotSeries::claim(const io::Path& name) const {
  to_->ranks().on_root([&] { to_->file(name); });
  return to_->folder() / name;
}

std::vector<io::Path> SnapshotSeries::hdf5_names(const Snapshot& snapshot) const {
  using enum Snapshot::Reason;
  const jobs::OutputSettings& wanted = plan_->run_case.output;
  std::vector<io::Path> names;
  if (wanted.hdf5 && snapshot.reason == end) names.emplace_back("final.h5");
  if (wanted.hdf5 && snapshot.reason == failure) names.emplace_back("last_good.h5");
  if (snapshot.reason == stop || (wanted.hdf5 && wanted.is_series() && snapshot.number != last_number_))
    names.emplace_back(numbered("snapshot", snapshot) + ".h5");
  return names;
}

io::Path SnapshotSeries::write_hdf5(const Snapshot& snapshot, const std::vector<io::Path>& names) const {
  if (names.empty()) return {};
  io::Arrays arrays;
  for (const std::string& name : plan_->stored_fields())
    arrays.push_back({.name = name, .values = snapshot.field(name).values});
  const Problem& problem = plan_->run_case.problem;
  io::Metadata metadata{.attributes = {{.name = "time", .value = snapshot.time},
                                       {.name = "step", .value = snapshot.step},
                                       {.name = "number", .value = snapshot.number},
                                       {.name = "gamma", .value = problem.gas.gamma},
                                       {.name = "case", .value = plan_->resolved_case}}};
  for (const auto& [parameter, value] : plan_->run_case.parameters)
    metadata.parameters.push_back({.name = parameter, .value = value});
  for (const io::Path& name : names)
    io::write_hdf5(claim(name), problem.grid, plan_->block, arrays, metadata, to_->ranks());
  return to_->folder() / names.front();
}

void SnapshotSeries::write_vtk(const Snapshot& snapshot) {
  const Communicator& ranks = to_->ranks();
  const Grid& grid = plan_->run_case.problem.grid;
  const Block& piece = plan_->block;
  const auto values_of = [&](const std::string& name) { return snapshot.field(name).values; };

  io::Arrays arrays;
  for (const Quantity field : plan_->run_case.output.fields) {
    const std::string name = io::name_of(jobs::quantity_names, field);
    arrays.push_back({.name = name, .values = values_of(name)});
  }
  if (const io::Words components = plan_->velocity_fields(); !components.empty()) {
    std::vector<double> velocity(3 * piece.size());
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const auto listed = std::ranges::find(arrays, components[axis], &io::NamedArray::name);
      const std::vector<double> component =
          listed != arrays.end() ? listed->values : values_of(components[axis]);
      for (Index n = 0; n < piece.size(); ++n) velocity[3 * n + axis] = component[n];
    }
    arrays.push_back({.name = "velocity", .values = std::move(velocity), .components = 3});
  }

  const io::Path path = claim(numbered("fields", snapshot) + (ranks.size() > 1 ? ".pvti" : ".vti"));
  if (ranks.size() > 1) {
    ranks.on_root([&] {
      for (int rank = 0; rank < ranks.size(); ++rank) to_->file(io::piece_name(path, rank));
    });
    io::write_vtk_pieces(path, grid, piece, arrays, ranks);
  } else {
    io::write_vtk_image(path, grid, arrays);
  }
  ranks.on_root([&] {
    const io::TimeStep step{.time = snapshot.time, .file = path};
    has_index_ ? io::extend_vtk_series(to_->file("fields.pvd"), step)
               : io::write_vtk_series(to_->file("fields.pvd"), {step});
  });
  has_index_ = true;
  last_listed_ = snapshot.number;
}

}  // namespace brink::results
