#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/flow/case_start.hpp"
#include "jobs/flow/case_warnings.hpp"
#include "jobs/flow/grid_choice.hpp"
#include "jobs/names.hpp"
#include "jobs/study/collected.hpp"
#include "jobs/study/member_numbers.hpp"
#include "jobs/study/members.hpp"
#include "platform/contains.hpp"
#include "platform/linalg/blas.hpp"
#include "study/collect/member_run.hpp"

namespace brink::jobs {
namespace {

void warn_if_past_the_limit(Field start, Quantity quantity, const RegionSettings& regions, const Warn& warn) {
  std::erase_if(start.values, [](double value) { return std::isnan(value); });
  if (start.values.empty() || quantity == Quantity::time_of_peak || quantity == Quantity::arrival) return;
  const auto [least, most] = std::ranges::minmax(start.values);
  // Peaks only rise, so it is usual for all to start below a limit.
  const bool is_safe_zone = regions.side == Side::below && solver::only_rises(quantity);
  const bool is_decided =
      is_safe_zone ? !regions.is_passed_by(least) : regions.is_passed_by(least) && regions.is_passed_by(most);
  if (!is_decided) return;
  const bool is_pressure = quantity == Quantity::p || quantity == Quantity::peak_p;
  warn(fmt::format(
      "the gas is {} the limit of {:g} everywhere at the start, where {} is from {:g} to {:g}{}",
      is_safe_zone ? "already above" : "past", regions.threshold, io::name_of(quantity_names, quantity),
      least, most,
      is_pressure ? "; pressures are absolute, so add the ambient pressure to an overpressure" : ""));
}

/// Starts the nominal case, so that a fault that all members share names its line.
ScalarPlaces try_nominal(io::JobReader& job, const Collected& collected, Session& session) {
  const StudyPlan& plan = collected.plan;
  Problem problem = collected.site.problem;
  for (const std::string& field : plan.fields()) problem.wanted.push_back(quantity_named(field));
  problem.keeps_history = !plan.scalars.empty();
  Simulation start = start_simulation(
      job, problem, {.device = session.execution().device, .on_progress = session.execution().on_progress});
  for (const Limit& limit : plan.limits) {
    if (limit.formula) continue;
    const Quantity quantity = quantity_named(limit.quantity);
    warn_if_past_the_limit(start.field(quantity), quantity, limit.regions, session.warner());
  }
  warn_of_coarse_bursts(problem, start.handovers(), session.warner(Severity::grave));
  return {job, collected, start};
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

std::vector<study::Harvest> harvests_for(const Collected& collected, const MemberCases& cases,
                                         MemberStore& nowhere, Session& session) {
  const StudySettings& settings = collected.plan.settings;
  Recorder* const recorder = session.recorder();
  const Precision precision =
      chosen_precision(collected.site.problem.scheme, {.device = session.execution().device});
  const auto store_for = [&](const MemberKey& key) {
    return recorder != nullptr ? &recorder->member_store(key) : &nowhere;
  };
  const io::Words fields = fields_to_keep(collected.site, collected.plan, recorder != nullptr);
  std::vector<study::Harvest> harvests;
  for (int halvings = 0; halvings < (settings.grid_error ? 3 : 1); ++halvings) {
    for (const std::string& field : fields) {
      MemberKey key = cases.field_key(field, precision);
      if (halvings > 0) key.subfolder = fmt::format("coarser_{}", halvings);
      harvests.push_back(
          {quantity_named(field), halvings, store_for(key), study::plan_ensemble(settings, halvings)});
    }
  }
  const int levels_of_numbers = collected.plan.scalars.empty() ? 0 : 1 + (settings.grid_error ? 1 : 0);
  for (int halvings = 0; halvings < levels_of_numbers; ++halvings) {
    MemberKey key = cases.summary_key(precision);
    if (halvings > 0) key.subfolder += "_coarser";
    harvests.push_back({{}, halvings, store_for(key), study::plan_ensemble(settings, halvings)});
  }
  return harvests;
}

}  // namespace

StudySettings settings_for_room(const Case& site, const StudyPlan& plan) {
  StudySettings room = plan.settings;
  if (plan.limits.empty()) return {.runs = 0, .validation_runs = 0};
  const Index of_a_field =
      room.runs + room.validation_runs + (room.grid_error ? room.runs >> site.problem.grid.dimensions : 0);
  const Index of_a_limit = 14 + 4 * room.predict.rows();
  room.validation_runs +=
      std::ssize(fields_to_keep(site, plan, true)) * of_a_field + (std::ssize(plan.limits) - 1) * of_a_limit;
  return room;
}

void require_room_for_study(const Case& site, const Session& session) {
  if (site.study) require_room(site.problem, settings_for_room(site, *site.study), session.ranks());
  require_room(site.problem, Execution{.device = session.execution().device});
}

Collected collect_from_case(const Input& input, const io::Document& document, io::JobReader& job,
                            Session& session) {
  Collected collected;
  ScalarPlaces scalars;
  session.ranks().together([&] {
    collected.site = read_case(job);
    if (!collected.site.study) job["study"].fail("this key is required");
    collected.plan = collected.site.study.value_or(StudyPlan{});
    check_uncertain_parameters(job, document, collected.plan, session.warner());
    job["study"].blame([&] {
      require_room(collected.site.problem, settings_for_room(collected.site, collected.plan),
                   session.ranks());
    });
    scalars = try_nominal(job, collected, session);
    load_blas(session.execution().device);
  });
  const Problem& problem = collected.site.problem;
  std::ranges::for_each(collected.site.warnings, session.warner());
  warn_of_scheme(problem, session.warner());
  warn_of_small_features(problem, session.warner());
  warn_of_low_resolution(problem, session.warner());
  announce_choices(collected.site, input.document, true, session);
  session.begin(job.files());

  const Stopwatch stopwatch;
  study::NoStore nowhere;
  MemberCases cases(document, collected.site.files, collected.plan);
  std::vector<study::Harvest> harvests = harvests_for(collected, cases, nowhere, session);
  const auto summarise = [&](const Member& member, Simulation& simulation, const study::MemberStart& start) {
    return numbers_of(cases.case_of(member), simulation, start);
  };
  session.compute([&] {
    study::collect_from_solver(cases.family(), collected.plan.settings, harvests, summarise,
                               session.execution());
  });
  for (study::Harvest& harvest : harvests) {
    study::Ensemble& numbers = harvest.halvings == 0 ? collected.scalars : collected.coarse_scalars;
    (harvest.quantity ? collected.fields.at(harvest.halvings)[stored_name(*harvest.quantity)] : numbers) =
        std::move(harvest.ensemble);
  }
  scalars.pick(collected, session);
  collected.cells = {.points = problem.grid.centres(), .grid = problem.grid};
  collected.seconds = stopwatch.seconds();
  return collected;
}

}  // namespace brink::jobs
