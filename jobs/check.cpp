#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "brink/solver/simulation.hpp"
#include "jobs/commands.hpp"
#include "jobs/deliverables/buildings.hpp"
#include "jobs/emulate/emulator_job.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/flow/case_start.hpp"
#include "jobs/flow/case_warnings.hpp"
#include "jobs/flow/grid_choice.hpp"
#include "jobs/flow/series_size.hpp"
#include "jobs/flow/time_estimate.hpp"
#include "jobs/regions/coverage_job.hpp"
#include "jobs/regions/place_checks.hpp"
#include "jobs/study/collected.hpp"
#include "jobs/study/members.hpp"
#include "platform/device/devices.hpp"
#include "solver/bursts/burst_start.hpp"
#include "solver/problem.hpp"

namespace brink::jobs {
namespace {

std::vector<io::Words> describe_bursts(const Problem& problem, Session& session) {
  const solver::BurstStart start(problem, session.execution());
  const std::vector<Handover> handovers = start.handovers();
  warn_of_coarse_bursts(problem, handovers, session.warner());
  std::vector<io::Words> rows{
      {"burst at", "onto the grid at time", "front's radius", "in cells", "then near"}};
  for (std::size_t n = 0; n < handovers.size(); ++n) {
    const double front = handovers[n].front;
    rows.push_back({solver::describe_point(problem.grid, problem.bursts[n].at),
                    fmt::format("{:.4g}", start.time()), fmt::format("{:.4g}", front),
                    fmt::format("{:.1f}", front / solver::largest_spacing(problem.grid)),
                    handovers[n].obstacle});
  }
  return rows;
}

/// Their true outlines and their names, over their cells.
void name_buildings(const Case& site, io::SiteMap& plan) {
  const std::vector<NamedBuilding> buildings = buildings_of(site).named;
  std::vector<Index> rows(buildings.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (const NamedBuilding& building : buildings)
    plan.outlines.push_back({.polygons = building.outline, .is_clear = true});
  std::ranges::move(name_marks(buildings, rows, site.problem.grid), std::back_inserter(plan.marks));
}

/// A fault here is only a warning, because the case may still serve `run`.
void check_study(io::JobReader& job, const io::Document& document, const StudyPlan& plan, const Warn& warn) {
  try {
    check_uncertain_parameters(job, document, plan);
  } catch (const InputError& error) {
    warn(fmt::format("a study would be refused: {}", error.what()));
  }
}

struct Checked {
  double bytes;  ///< that the job needs on the device
  Findings::OfCommand findings = CheckFindings{};
  std::optional<TimeEstimate> time;
  Tree of_the_case = Tree::map();
  std::optional<double> host_bytes;  ///< of a study, which keeps its members there
};

/// On a CPU, the host's bytes are the device's.
Checked checked_study(const study::StudyMemory& memory, Device device) {
  if (device == Device::cpu) return {memory.host};
  return {.bytes = memory.device, .host_bytes = memory.host};
}

// Each of these validates its kind of job.

Checked check_case(io::JobReader& job, const Input& input, Session& session) {
  const Device device = session.execution().device;
  if (has_member_table(job)) {
    const Collected runs = collect_from_table(input.attachments, job, session);
    const Index cells = runs.cells.points.rows();
    // A GPU holds two copies of the design's fields.
    return checked_study(
        {.host = bytes_for_table(runs.plan, cells),
         .device = 2 * static_cast<double>(runs.plan.settings.runs * cells) * sizeof(double)},
        device);
  }
  const io::Document& document = job.document();
  Case site = read_case(job);
  if (!site.output.panels.owners.empty()) watch_buildings(job, site);
  const Problem& problem = site.problem;
  std::ranges::for_each(site.warnings, session.warner());
  check_series_size(job, {.run_case = site}, {}, session.warner());
  if (problem.grid.size() <= 1'000'000)
    start_simulation(job, problem,
                     {.on_progress = session.execution().on_progress});  // tries the initial state
  Checked checked{memory_needed(problem)};
  std::optional<StudySettings> settings;
  if (site.study) {
    settings = chosen_settings(document, site);
    checked = checked_study(study::memory_needed(problem, *settings, holdings_of(site), device), device);
  }
  checked.of_the_case = resolution_summary(problem);
  checked.of_the_case.merge(site.releases);
  warn_of_low_resolution(problem, session.warner());
  if (site.study && checked.host_bytes.value_or(checked.bytes) <= free_memory(Device::cpu))
    check_study(job, document, *site.study, session.warner());
  if (memory_needed(problem) <= free_memory(device))
    checked.time = estimate_time(site, settings ? &*settings : nullptr, device);
  if (!site.is_site()) return checked;
  constexpr Index most_drawn = Index{1} << 31;
  if (problem.grid.size() > most_drawn) return checked;
  LayoutFindings layout{.views = layout_views(site)};
  name_buildings(site, layout.views.front().map);
  if (!problem.bursts.empty())
    layout.bursts = job["initial"].blame([&] { return describe_bursts(problem, session); });
  checked.findings = std::move(layout);
  return checked;
}

Checked check_emulator_job(io::JobReader& job, const Input& input, Session& session) {
  if (predicts_fields(job)) {
    const RunSet runs = read_field_emulator_job(job, input.attachments, {}, session.warner()).train;
    return {static_cast<double>(runs.fields.size() * runs.fields.front().size() * sizeof(double))};
  }
  const EmulatorJob checked = read_emulator_job(job, input.attachments, session.warner());
  return {memory_needed(checked.train.inputs, checked.train.outputs,
                        resolve(checked.settings, checked.train.inputs), session.execution().device)};
}

Checked check_regions_job(io::JobReader& job, const Input& input, Session& session) {
  RegionsJob checked = job["observations"]["replicates"].present()
                           ? read_field_coverage_job(job, input.attachments, session.warner()).regions
                           : read_regions_job(job, input.attachments, session.warner());
  check_places(checked, session);
  checked.problem.simulation.process_grid.reset();  // the memory is that of one rank alone
  if (checked.is_exact) return {static_cast<double>(checked.problem.observations.size() * sizeof(double))};
  return {memory_needed(checked.problem, session.execution())};
}

Checked check_coverage_job(io::JobReader& job, const Input& input, Session& session) {
  const SyntheticCoverageJob checked = read_synthetic_job(job, input.attachments, session.warner());
  return {memory_needed(checked.problem, checked.experiment)};
}

struct JobKind {
  const char* name;
  io::Words keys;
  Checked (*check)(io::JobReader&, const Input&, Session&);
};

}  // namespace

JobResult check(const Input& input, Session& session) {
  io::JobReader job(with_cells(
      input.document, [&](const Case& trial) { require_room_for_study(trial, session.execution()); }));
  const std::vector<JobKind> kinds{
      {.name = "case", .keys = case_keys(), .check = check_case},
      {.name = "emulator job", .keys = emulator_job_keys(), .check = check_emulator_job},
      {.name = "regions job", .keys = regions_job_keys(), .check = check_regions_job},
      {.name = "coverage job", .keys = synthetic_job_keys(), .check = check_coverage_job}};
  // Counting keys still finds the kind when one of them is misspelt.
  const JobKind& kind = *std::ranges::max_element(kinds, {}, [&](const JobKind& candidate) {
    return std::ranges::count_if(candidate.keys, [&](const std::string& key) { return job[key].present(); });
  });
  auto [bytes, findings, time, resolution, host_bytes] = kind.check(job, input, session);

  session.note_inputs(job.files());
  const double available = free_memory(session.execution().device);
  const double host_available = free_memory(Device::cpu);
  if (bytes > available || host_bytes > host_available)
    session.warn("the job does not fit in this machine's memory");
  Tree summary{{"kind", kind.name}, {"bytes_needed", bytes}, {"bytes_free", available}};
  if (host_bytes) summary.merge({{"host_bytes_needed", *host_bytes}, {"host_bytes_free", host_available}});
  summary.merge(resolution);
  if (time) {
    summary["estimate"] = {{"steps", time->steps},
                           {"run_seconds", time->run_seconds},
                           {"study_seconds", time->study_seconds ? Tree(*time->study_seconds) : Tree()}};
  }
  return session.finish(job["study"].present() ? resolved_for_study(job) : job.resolved(), summary,
                        std::move(findings));
}

}  // namespace brink::jobs
