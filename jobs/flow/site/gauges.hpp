// What the probes and the solids have borne, as summaries and snapshots have it.
#pragma once

#include <string>

#include "brink/solver/simulation.hpp"
#include "brink/tree.hpp"
#include "io/warn.hpp"
#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

/// For Snapshot::loads.
std::string to_stored_loads(const Case& run_case, const GaugeMemory& memory);

/// The inverse. It adds the names that the text lacks to `unknown`.
GaugeMemory from_stored_loads(const Case& run_case, const std::string& text, const std::string& origin,
                              io::Words& unknown);

Tree probe_summary(const Case& run_case, const Gauges& gauges);
/// To that.
void add_harms(const Case& run_case, const Gauges& gauges, Tree& probes);
Tree solid_summary(const Case& run_case, const Gauges& gauges, const std::vector<Index>& cells);
/// Of one that is not enabled.
Tree summary_of_no_solid();

/// The probes and the solids whose loads a longer run could raise.
io::Words unfinished_gauges(const Case& run_case, const Gauges& gauges);

}  // namespace brink::jobs
