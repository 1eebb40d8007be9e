#include "results/flow/snapshots.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "results/flow/snapshot_writer.hpp"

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
    return first == "fields.pvd" || first.starts_with("probes") || first.starts_with("history") ||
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
  finish();
  SnapshotFiles files{.hdf5 = hdf5_names(snapshot)};
  for (io::Path& name : files.hdf5) name = claim(name);
  if (plan_->run_case.output.vtk && snapshot.number != last_listed_) {
    files.image = claim_image(snapshot);
    files.index = claim("fields.pvd");
    files.extends_index = std::exchange(has_index_, true);
    last_listed_ = snapshot.number;
  }
  last_number_ = snapshot.number;

  SnapshotWriter writer(*plan_, snapshot, files);
  // Several ranks write together through MPI, which only one thread may call.
  if (to_->ranks().size() > 1) {
    writer.write(to_->ranks());
  } else {
    writing_ =
        std::async(std::launch::async, [own = std::move(writer), threads = omp_get_max_threads()]() mutable {
          omp_set_num_threads(threads);
          own.write({});
        });
  }
  return files.hdf5.empty() ? io::Path() : files.hdf5.front();
}

void SnapshotSeries::finish() {
  if (writing_.valid()) writing_.get();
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

io::Path SnapshotSeries::claim_image(const Snapshot& snapshot) const {
  const int ranks = to_->ranks().size();
  if (ranks == 1) return claim(numbered("fields", snapshot) + ".vti");
  const io::Path path = claim(numbered("fields", snapshot) + ".pvti");
  to_->ranks().on_root([&] {
    for (int rank = 0; rank < ranks; ++rank) to_->file(io::piece_name(path, rank));
  });
  return path;
}

}  // namespace brink::results
