#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "brink/solver/simulation.hpp"
#include "jobs/flow/case_start.hpp"
#include "jobs/flow/case_warnings.hpp"
#include "jobs/flow/grid_choice.hpp"
#include "jobs/names.hpp"
#include "jobs/study/collected.hpp"
#include "jobs/study/member_numbers.hpp"
#include "jobs/study/members.hpp"
#include "jobs/study/study_sites.hpp"
#include "platform/contains.hpp"
#include "platform/linalg/blas.hpp"
#include "solver/start/state_choice.hpp"
#include "study/collect/collect.hpp"

namespace brink::jobs {
namespace {

void warn_if_past_the_limit(const Field& start, Quantity quantity, const std::string& name,
                            const RegionSettings& regions, const Communicator& ranks, const Warn& warn) {
  Range range;
  for (const double value : start.values)
    range = {std::min(range.least, value), std::max(range.most, value)};  // which passes over NaN
  const double least = ranks.min(range.least);
  const double most = ranks.max(range.most);
  if (least > most || quantity == Quantity::time_of_peak || quantity == Quantity::arrival) return;
  // Peaks only rise, so it is usual for all to start below a limit.
  const bool is_safe_zone = regions.side == Side::below && solver::only_rises(quantity);
  const bool is_decided =
      is_safe_zone ? !regions.is_passed_by(least) : regions.is_passed_by(least) && regions.is_passed_by(most);
  if (!is_decided) return;
  const bool is_pressure = quantity == Quantity::p || quantity == Quantity::peak_p;
  warn(fmt::format(
      "the gas is {} the limit of {:g} everywhere at the start, where {} is from {:g} to {:g}{}",
      is_safe_zone ? "already above" : "past", regions.threshold, name, least, most,
      is_pressure ? "; pressures are absolute, so add the ambient pressure to an overpressure" : ""));
}

/// Starts the nominal case, so that a fault that all members share names its line.
ScalarPlaces try_nominal(io::JobReader& job, const Collected& collected, const Communicator& group,
                         Session& session) {
  const StudyPlan& plan = collected.plan;
  Problem problem = collected.site.problem;
  for (const std::string& field : plan.fields()) problem.wanted.push_back(FieldNames(problem)[field]);
  problem.keeps_history = !plan.scalars.empty();
  Execution execution{.device = session.execution().device, .ranks = group};
  if (group.size() == 1) execution.on_progress = session.execution().on_progress;
  Simulation start = start_simulation(job, problem, execution);
  for (const Limit& limit : plan.limits) {
    if (limit.formula) continue;
    const Quantity quantity = FieldNames(problem)[limit.quantity];
    warn_if_past_the_limit(start.field(quantity), quantity, limit.quantity, limit.regions, group,
                           session.warner());
  }
  warn_of_coarse_bursts(problem, start.handovers(), session.warner(Severity::grave));
  return {job, collected, start, group};
}

/// With named limits, the usual loads are kept whether or not one uses them, so that a limit on either runs
/// nothing again.
io::Words fields_to_keep(const Case& site, const StudyPlan& plan, bool has_store) {
  io::Words fields = plan.fields();
  if (!has_store || plan.limits.empty() || plan.limits.front().name.empty() || !site.has_loads())
    return fields;
  for (const char* const load : {"peak_overpressure", "impulse"}) {
    if (!contains(fields, load)) fields.emplace_back(load);
  }
  return fields;
}

std::vector<Quantity> quantities_named(const io::Words& fields, const FieldNames& names) {
  std::vector<Quantity> quantities(fields.size());
  std::ranges::transform(fields, quantities.begin(), [&](const std::string& name) { return names[name]; });
  return quantities;
}

/// Coarse members serve only the numbers of a blast's loads.
Index fine_runs_of(const MemberCases& cases, const Case& site, const StudyPlan& plan) {
  const auto is_of_a_load = [](const Scalar& scalar) {
    return std::ranges::any_of(std::array{".peak_overpressure", ".impulse", ".peak_force"},
                               [&](const char* key) { return scalar.source.ends_with(key); });
  };
  if (plan.settings.fine_runs == StudySettings::automatic && !std::ranges::all_of(plan.scalars, is_of_a_load))
    return plan.settings.runs;
  return study::chosen_fine_runs(cases.family(), plan.settings,
                                 quantities_named(plan.fields(), FieldNames(site.problem)));
}

/// Members that keep other sites have other folders.
std::string subfolder_for(const std::vector<Index>& sites) {
  if (sites.empty()) return {};
  return fmt::format("sites_{:016x}/", std::hash<std::string>()(fmt::format("{}", fmt::join(sites, ","))));
}

MemberKey key_for(const std::string& name, const std::string& subfolder, const Collected& collected,
                  const MemberCases& cases, Device device) {
  const Precision precision = solver::placement_for(collected.site.problem, {.device = device});
  if (name == study::Wanted::numbers) return cases.summary_key(precision);
  const bool is_clipped_share = name == study::clipped_share;
  MemberKey key = cases.field_key(is_clipped_share ? "peak_overpressure" : name, precision);
  key.variable = name;
  key.subfolder = is_clipped_share ? subfolder + name : subfolder;
  return key;
}

study::Wanted wanted_of(const Collected& collected, const MemberCases& cases, Session& session) {
  Recorder* const recorder = session.recorder();
  study::Wanted wanted;
  for (const std::string& field : fields_to_keep(collected.site, collected.plan, recorder != nullptr))
    wanted.fields.emplace_back(field, FieldNames(collected.site.problem)[field]);
  if (!collected.plan.scalars.empty()) {
    wanted.summarise = [&cases](const Member& member, Simulation& simulation, const study::MemberStart& start,
                                const Communicator& ranks) {
      return numbers_of(cases.case_at(member.parameters), simulation, start, ranks);
    };
  }
  wanted.store_for = [&, recorder, subfolder = subfolder_for(collected.plan.settings.sites),
                      device = session.execution().device](const std::string& name, int level) {
    if (recorder == nullptr) return static_cast<MemberStore*>(nullptr);
    MemberKey key = key_for(name, subfolder, collected, cases, device);
    key.level = level;
    return &recorder->member_store(key);
  };
  return wanted;
}

}  // namespace

StudySettings chosen_settings(const io::Document& document, const Case& site) {
  StudyPlan plan = site.study.value_or(StudyPlan{});
  plan.settings.fine_runs = fine_runs_of(MemberCases(document, site, plan), site, plan);
  return plan.settings;
}

study::Holdings holdings_of(const Case& site) {
  const StudyPlan plan = site.study.value_or(StudyPlan{});
  const std::vector<Quantity> fields =
      quantities_named(fields_to_keep(site, plan, true), FieldNames(site.problem));
  return {.sites = likely_sites(site.problem.grid, plan.sites),
          .fields = std::ssize(fields),
          .further_fields = study::further_fields(site.problem, fields),
          .limits = std::ssize(plan.limits)};
}

void require_room_for_study(const Case& site, const Execution& execution) {
  if (!site.study) {
    require_room(site.problem, execution);
    return;
  }
  StudySettings settings = site.study->settings;
  settings.fine_runs = settings.fine_runs == StudySettings::automatic
                           ? settings.runs
                           : std::min(settings.fine_runs, settings.runs);
  study::ranks_per_member(site.problem, settings, holdings_of(site), execution);
}

Collected collect_from_case(const Input& input, const io::Document& document, io::JobReader& job,
                            Session& session) {
  const Communicator& ranks = session.ranks();
  Collected collected;
  StudySettings& settings = collected.plan.settings;
  const Problem& problem = collected.site.problem;
  std::unique_ptr<MemberCases> cases;
  ranks.together([&] {
    collected.site = read_case(job);
    if (!collected.site.study) job["study"].fail("this key is required");
    collected.plan = collected.site.study.value_or(StudyPlan{});
    check_uncertain_parameters(job, document, collected.plan);
    cases = std::make_unique<MemberCases>(document, collected.site, collected.plan);
    settings.fine_runs = fine_runs_of(*cases, collected.site, collected.plan);
  });
  study::Holdings holdings = holdings_of(collected.site);
  const auto ranks_per_member = [&] {
    return job["study"].blame(
        [&] { return study::ranks_per_member(problem, settings, holdings, session.execution()); });
  };
  ranks_per_member();  // which refuses a grid that is far too large before its surfaces are sought
  std::vector<Index> analysed;
  ranks.together([&] {
    StudySites sites =
        job["study"]["sites"].blame([&] { return choose_sites(collected.site, *cases, collected.plan); });
    collected.buildings = StudiedBuildings::of(collected.site, *cases, collected.plan);
    analysed = std::move(sites.kept);
    if (!analysed.empty())
      std::ranges::set_union(analysed, collected.buildings.cells, std::back_inserter(settings.sites));
    collected.asked_cells = std::move(sites.asked);
  });
  holdings.sites =
      study::GridSites::of(problem.grid, settings.sites).count() + std::ssize(collected.buildings.cells);
  study::Wanted wanted = wanted_of(collected, *cases, session);
  wanted.ranks_per_member = ranks_per_member();
  const Communicator group = study::own_group(ranks, wanted.ranks_per_member);
  ScalarPlaces scalars;
  ranks.together([&] {
    scalars = try_nominal(job, collected, group, session);
    load_blas(session.execution().device);
  });
  std::ranges::for_each(collected.site.warnings, session.warner());
  warn_of_scheme(problem, session.warner());
  warn_of_small_features(problem, session.warner());
  warn_of_low_resolution(problem, session.warner());
  announce_choices(collected.site, input.document, &settings, session);
  if (group.size() > 1) session.note(fmt::format("Each member runs on {} ranks.", group.size()));
  session.begin(job.files());

  const Stopwatch stopwatch;
  collected.members =
      session.compute([&] { return study::collect(cases->family(), settings, wanted, session.execution()); });
  scalars.pick(collected, session);
  if (!collected.buildings.cells.empty())
    collected.at_walls = collected.members.fields_at(collected.buildings.cells);
  if (analysed != settings.sites) {
    study::Collection fewer = collected.members.fields_at(analysed);
    for (std::size_t level = 0; level < fewer.levels.size(); ++level)
      collected.members.levels[level].fields = std::move(fewer.levels[level].fields);
    settings.sites = std::move(analysed);
  }
  if (!collected.plan.limits.empty())
    collected.cells = {.points = study::GridSites::of(problem.grid, settings.sites).centres(),
                       .grid = problem.grid,
                       .cells = settings.sites};
  collected.seconds = stopwatch.seconds();
  return collected;
}

}  // namespace brink::jobs
