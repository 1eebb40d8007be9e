#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/flow/case_start.hpp"
#include "jobs/flow/case_warnings.hpp"
#include "jobs/flow/grid_choice.hpp"
#include "jobs/flow/run_summary.hpp"
#include "jobs/flow/site/gauges.hpp"
#include "jobs/names.hpp"
#include "jobs/study/collected.hpp"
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

/// A summary's numbers, in order, under paths such as "probes.gate.impulse".
void flatten_numbers(const Tree& tree, const std::string& path, io::Words& paths,
                     std::vector<double>& numbers) {  // NOLINT(misc-no-recursion)
  if (tree.kind() == Tree::Kind::map) {
    for (const std::string& key : tree.keys())
      flatten_numbers(tree[key], path.empty() ? key : fmt::format("{}.{}", path, key), paths, numbers);
    return;
  }
  paths.push_back(path);
  if (tree.kind() == Tree::Kind::boolean) {
    numbers.push_back(tree.boolean() ? 1 : 0);
  } else {
    numbers.push_back(tree.is_null() ? NAN : tree.number());
  }
}

/// A solid that is not enabled bears no load, so that all members have the same numbers in the same order.
Tree member_summary(const Case& site, Simulation& simulation, const study::MemberStart& start) {
  Tree summary = flow_summary(site, simulation, {start.time, start.totals}, simulation.gauges(), {});
  Tree solids = Tree::map();
  for (const std::string& name : site.layout.listed)
    solids[name] = summary["solids"].contains(name) ? summary["solids"][name] : summary_of_no_solid();
  summary["solids"] = std::move(solids);
  return summary;
}

/// Where a scalar lies among the numbers of a summary.
struct ScalarPlace {
  Index value;
  std::optional<Index> may_rise;  ///< of its probe or solid
};

/// Starts the nominal case, so that a fault that all members share names its line.
std::vector<ScalarPlace> try_nominal(io::JobReader& job, const Collected& collected, Session& session) {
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

  io::Words paths;
  std::vector<double> numbers;
  if (!plan.scalars.empty()) flatten_numbers(member_summary(collected.site, start, {}), "", paths, numbers);
  std::vector<ScalarPlace> entries;
  for (const Scalar& scalar : plan.scalars) {
    if (!contains(paths, scalar.source))
      job["study"]["scalars"][scalar.name].fail(fmt::format(
          "a run's summary has no number '{}'; {}", scalar.source, io::suggest(scalar.source, paths)));
    const auto place_of = [&](const std::string& path) {
      return std::ranges::find(paths, path) - paths.begin();
    };
    const std::string flag = scalar.source.substr(0, scalar.source.rfind('.') + 1) + "may_rise";
    const bool is_a_load =
        contains(paths, flag) && collected.site.has_loads() && !scalar.source.ends_with(".cells");
    entries.push_back({place_of(scalar.source), is_a_load ? std::optional(place_of(flag)) : std::nullopt});
  }
  return entries;
}

/// With named limits, the usual loads are kept whether or not one uses them, so that a limit on either runs
/// nothing again.
io::Words fields_to_keep(const Case& site, const StudyPlan& plan, bool has_store) {
  io::Words fields = plan.fields();
  if (!has_store || plan.limits.front().name.empty() || !site.has_loads()) return fields;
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
  if (!collected.plan.scalars.empty())
    harvests.push_back(
        {.store = store_for(cases.summary_key(precision)), .ensemble = study::plan_ensemble(settings)});
  return harvests;
}

void warn_of_rising_scalars(const Collected& collected, const std::vector<ScalarPlace>& places,
                            Session& session) {
  for (std::size_t n = 0; n < places.size(); ++n) {
    const auto rising =
        std::ranges::count_if(collected.scalars.fields, [&](const std::vector<double>& numbers) {
          return places[n].may_rise && !numbers.empty() && numbers.at(places[n].may_rise.value_or(0)) > 0;
        });
    if (rising == 0) continue;
    session.warn(
        fmt::format("{} could still rise at the end of {} of {} members; {}", collected.plan.scalars[n].name,
                    rising, collected.scalars.members.size(), later_end_advice(collected.site.problem)),
        Severity::grave);
  }
}

StudySettings settings_for_room(const Case& site, const StudyPlan& plan) {
  StudySettings room = plan.settings;
  room.validation_runs += std::ssize(fields_to_keep(site, plan, true)) * (room.runs + room.validation_runs);
  return room;
}

}  // namespace

void require_room_for_study(const Case& site, const Session& session) {
  if (site.study) require_room(site.problem, settings_for_room(site, *site.study), session.ranks());
  require_room(site.problem, Execution{.device = session.execution().device});
}

Collected collect_from_case(const Input& input, const io::Document& document, io::JobReader& job,
                            Session& session) {
  Collected collected;
  std::vector<ScalarPlace> entries;
  session.ranks().together([&] {
    collected.site = read_case(job);
    if (!collected.site.study) job["study"].fail("this key is required");
    collected.plan = collected.site.study.value_or(StudyPlan{});
    check_uncertain_parameters(job, document, collected.plan, session.warner());
    job["study"].blame([&] {
      require_room(collected.site.problem, settings_for_room(collected.site, collected.plan),
                   session.ranks());
    });
    entries = try_nominal(job, collected, session);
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
    io::Words paths;
    std::vector<double> numbers;
    flatten_numbers(member_summary(cases.case_of(member), simulation, start), "", paths, numbers);
    return numbers;
  };
  session.compute([&] {
    study::collect_from_solver(cases.family(), collected.plan.settings, harvests, summarise,
                               session.execution());
  });
  for (study::Harvest& harvest : harvests) {
    (harvest.quantity ? collected.fields.at(harvest.halvings)[stored_name(*harvest.quantity)]
                      : collected.scalars) = std::move(harvest.ensemble);
  }
  warn_of_rising_scalars(collected, entries, session);
  for (std::vector<double>& numbers : collected.scalars.fields) {
    std::vector<double> chosen;
    for (std::size_t n = 0; n < entries.size() && !numbers.empty(); ++n)
      chosen.push_back(numbers.at(entries[n].value));
    numbers = std::move(chosen);
  }
  collected.cells = {.points = problem.grid.centres(), .grid = problem.grid};
  collected.seconds = stopwatch.seconds();
  return collected;
}

}  // namespace brink::jobs
