#include "jobs/flow/series_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/device/devices.hpp"

namespace brink::jobs {
namespace {

double bytes_of_snapshot(const RunPlan& plan) {
  const OutputSettings& output = plan.run_case.output;
  const std::size_t fields =
      (output.hdf5 ? plan.stored_fields().size() : 0) + (output.vtk ? output.fields.size() : 0);
  return static_cast<double>(fields * sizeof(double)) *
         static_cast<double>(plan.run_case.problem.grid.size());
}

/// The folder need not exist yet. A disk that does not say has the largest number.
double free_disk_at(io::Path folder) {
  std::error_code unknown;
  while (folder.has_relative_path() && !std::filesystem::exists(folder, unknown))
    folder = folder.parent_path();
  return static_cast<double>(std::filesystem::space(folder, unknown).available);
}

}  // namespace

void check_series_size(io::JobReader& job, const RunPlan& plan, const io::Path& folder, const Warn& warn) {
  constexpr double most_snapshots = 1e6;
  const Problem& problem = plan.run_case.problem;
  const std::optional<double> interval = plan.run_case.output.every_time;
  if (!interval) return;
  const double start = plan.restart ? plan.restart->time() : problem.start_time;
  const double count = 1 + std::min(std::round((problem.time.end - start) / *interval),
                                    static_cast<double>(problem.time.max_steps));
  const double bytes = count * bytes_of_snapshot(plan);
  const std::string demand = fmt::format("asks for {}{:.6g} snapshots by time {:.6g}, which take about {}",
                                         problem.time.stops_once_settled ? "up to " : "", count,
                                         problem.time.end, describe_bytes(bytes));
  if (count > most_snapshots + 1)
    job["output"]["every_time"].fail(
        fmt::format("this {}; a run writes at most a million, so give a longer interval", demand));
  if (const double room = free_disk_at(folder); !folder.empty() && bytes > room)
    warn(fmt::format("output.every_time {}, and the disk has {} free", demand, describe_bytes(room)));
}

}  // namespace brink::jobs
