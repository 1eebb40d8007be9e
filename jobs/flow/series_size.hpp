#pragma once

#include "io/warn.hpp"
#include "jobs/flow/run_plan.hpp"

namespace brink::jobs {

/// Fails at output.every_time if it asks for more snapshots than anyone could mean. Warns if they would not
/// fit on the folder's disk, unless that is empty.
void check_series_size(io::JobReader& job, const RunPlan& plan, const io::Path& folder, const Warn& warn);

}  // namespace brink::jobs
