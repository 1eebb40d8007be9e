#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "jobs/commands.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/flow/case_start.hpp"
#include "jobs/flow/case_warnings.hpp"
#include "jobs/names.hpp"
#include "jobs/study/members.hpp"
#include "platform/linalg/blas.hpp"
#include "study/collect/member_run.hpp"

namespace brink::jobs {
namespace {

/// For a study without a folder.
class NoStore final : public MemberStore {
 public:
  void save(const Member& /*member*/, const Field& /*field*/) override {}
};

Tree to_tree(const Validation& validation) {
  const auto measured = [&](const Tree& value) { return validation.runs > 0 ? value : Tree(); };
  return {{"runs", validation.runs},
          {"inner_coverage", measured(validation.inner.share)},
          {"outer_coverage", measured(validation.outer.share)},
          {"both_coverage", measured(validation.both.share)},
          {"inner_interval", Tree::list({validation.inner.lower, validation.inner.upper})},
          {"outer_interval", Tree::list({validation.outer.lower, validation.outer.upper})},
          {"rmse", measured(validation.rmse)}};
}

Tree summarise(const StudySettings& settings, const StudyResult& result) {
  const auto reused = std::ranges::count(result.members, true, &Member::was_reused);
  const auto failed =
      std::ranges::count_if(result.members, [](const Member& member) { return !member.failure.empty(); });
  double cell_stages = 0;
  for (const Member& member : result.members)
    cell_stages += 4 * static_cast<double>(member.steps * result.grid.size());
  Tree summary{
      {"members", {{"run", std::ssize(result.members) - reused}, {"reused", reused}, {"failed", failed}}},
      {"ns_per_cell_stage", cell_stages > 0 ? Tree(1e9 * result.member_seconds / cell_stages) : Tree()},
      {"seconds", {{"members", result.member_seconds}, {"regions", result.region_seconds}}},
      {"method", io::name_of(design_method_names, result.method)},
      {"interval_factor", result.interval_factor},
      {"validation", to_tree(result.validation)}};
  for (std::size_t d = 0; d < result.sensitivities.size(); ++d) {
    summary["sobol"][settings.uncertain[d].name] = {{"first", result.sensitivities[d].first},
                                                    {"total", result.sensitivities[d].total}};
  }
  return summary;
}

void warn_if_past_the_limit(Field start, const StudySettings& settings, const Warn& warn) {
  std::erase_if(start.values, [](double value) { return std::isnan(value); });
  if (start.values.empty() || settings.quantity == Quantity::time_of_peak ||
      settings.quantity == Quantity::arrival)
    return;
  const RegionSettings& regions = settings.regions;
  const auto [least, most] = std::ranges::minmax(start.values);
  // Peaks only rise, so it is usual for all to start below a limit.
  const bool is_safe_zone = regions.side == Side::below && brink::study::only_rises(settings.quantity);
  const bool is_decided =
      is_safe_zone ? !regions.is_passed_by(least) : regions.is_passed_by(least) && regions.is_passed_by(most);
  if (!is_decided) return;
  const bool is_pressure = settings.quantity == Quantity::p || settings.quantity == Quantity::peak_p;
  warn(fmt::format(
      "the gas is {} the limit of {:g} everywhere at the start, where {} is from {:g} to {:g}{}",
      is_safe_zone ? "already above" : "past", regions.threshold,
      io::name_of(quantity_names, settings.quantity), least, most,
      is_pressure ? "; pressures are absolute, so add the ambient pressure to an overpressure" : ""));
}

StudyFindings findings_of(const StudySettings& settings, StudyResult result) {
  const std::string variable = io::name_of(quantity_names, settings.quantity);
  StudyFindings findings{.settings = settings,
                         .found = {.variable = variable,
                                   .sites = {.points = result.grid.centres(), .grid = result.grid},
                                   .regions = std::move(result.regions),
                                   .settings = settings.regions}};
  if (!result.predictions.empty()) {
    findings.predicted = {.variable = variable,
                          .grid = result.grid,
                          .parameters = settings.predict,
                          .fields = std::move(result.predictions),
                          .cells = findings.found.sites.points};
  }
  findings.result = std::move(result);
  return findings;
}

}  // namespace

Columns StudyFindings::design() const {
  Column numbers;
  Column roles;
  Column failures;
  std::vector<Column> values(settings.uncertain.size());
  for (const Member& member : result.members) {
    numbers.numbers.push_back(static_cast<double>(member.number));
    roles.text.emplace_back(member.validates ? "validation" : "design");
    failures.text.push_back(member.failure);
    for (std::size_t d = 0; d < values.size(); ++d) values[d].numbers.push_back(member.parameters[d]);
  }
  io::Words names{"member", "role", "failure", "file"};  // these keep their names
  const std::size_t own = names.size();
  for (const UncertainParameter& parameter : settings.uncertain) names.push_back(parameter.name);
  names = io::made_distinct(std::move(names));
  Columns columns{{"member", numbers}, {"role", roles}};
  for (std::size_t d = 0; d < values.size(); ++d) columns.add(names[own + d], std::move(values[d]));
  columns.add("failure", std::move(failures));
  return columns;
}

void StudyFindings::add_arrays(JobResult& to) const {
  to.tables.add("design", design());
  found.add_to(to);
  predicted.add_to(to);
}

JobResult study(const Input& input, Session& session) {
  io::JobReader job(input.document);
  Case nominal;
  const Device device = session.execution().device;
  session.ranks().together([&] {
    nominal = read_case(job);
    if (!nominal.study) job["study"].fail("this key is required");
    check_uncertain_parameters(job, input.document, *nominal.study, session.warner());
    job["study"].blame([&] { require_room(nominal.problem, *nominal.study, session.ranks()); });
    // A fault that all members share then names its line.
    nominal.problem.wanted.push_back(nominal.study->quantity);
    const Simulation start = start_simulation(job, nominal.problem, {.device = device});
    warn_if_past_the_limit(start.field(nominal.study->quantity), *nominal.study, session.warner());
    warn_of_coarse_bursts(nominal.problem, start.handovers(), session.warner());
    load_blas(device);
  });
  const StudySettings settings = nominal.study.value_or(StudySettings{});
  std::ranges::for_each(nominal.warnings, session.warner());
  warn_of_scheme(nominal.problem, session.warner());
  warn_of_small_features(nominal.problem, session.warner());
  session.begin();

  NoStore nowhere;
  const Precision precision = chosen_precision(nominal.problem.scheme, {.device = device});
  MemberStore& store =
      session.recorder() != nullptr
          ? session.recorder()->member_store(member_key(input.document, nominal.files, settings, precision))
          : nowhere;
  StudyFindings findings = findings_of(settings, session.compute([&] {
    return run_study(family_of(input.document, settings), settings, store, session.execution());
  }));
  findings.found.geometry = nominal.problem.geometry;
  std::ranges::for_each(findings.result.warnings, session.warner());
  Tree summary = findings.found.summary();
  summary.merge(summarise(settings, findings.result));
  return session.finish(job.resolved(), summary, std::move(findings));
}

}  // namespace brink::jobs
