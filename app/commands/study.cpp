#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "app/case_file.hpp"
#include "app/case_start.hpp"
#include "app/commands/commands.hpp"
#include "app/member_folder.hpp"
#include "app/names.hpp"
#include "app/predictions.hpp"
#include "app/study_report.hpp"
#include "io/csv_writer.hpp"
#include "platform/blas.hpp"

namespace brink::app {
namespace {

ProblemFamily family_of(const io::Document& document, const StudySettings& settings) {
  return [base = member_case(document), &settings](std::span<const double> values) {
    io::Document member = base;
    for (std::size_t d = 0; d < values.size(); ++d) {
      member.root.find("parameters")->find(settings.uncertain[d].name)->text = fmt::format("{}", values[d]);
    }
    io::Job job(std::move(member));
    return read_case(job).problem;
  };
}

void write_design(Invocation& invocation, const StudySettings& settings, const std::vector<Member>& members,
                  const MemberFolder& store) {
  std::vector<io::Words> rows{{"member", "role"}};
  for (const UncertainParameter& parameter : settings.uncertain) rows.front().push_back(parameter.name);
  rows.front().insert(rows.front().end(), {"failure", "file"});
  for (const Member& member : members) {
    rows.push_back({std::to_string(member.number), member.validates ? "validation" : "design"});
    for (const double value : member.parameters) rows.back().push_back(fmt::format("{}", value));
    const io::Path file = store.path_of(member).lexically_relative(invocation.options().output);
    rows.back().insert(rows.back().end(), {member.failure, member.failure.empty() ? file.string() : ""});
  }
  io::write_csv(invocation.output("design.csv"), rows);
}

io::Json to_json(const Validation& validation) {
  const auto measured = [&](const io::Json& value) { return validation.runs > 0 ? value : io::Json(); };
  return {{"runs", validation.runs},
          {"inner_coverage", measured(validation.inner.share)},
          {"outer_coverage", measured(validation.outer.share)},
          {"both_coverage", measured(validation.both.share)},
          {"inner_interval", {validation.inner.lower, validation.inner.upper}},
          {"outer_interval", {validation.outer.lower, validation.outer.upper}},
          {"rmse", measured(validation.rmse)}};
}

io::Json summarise(const StudySettings& settings, const StudyResult& result) {
  const auto reused = std::ranges::count(result.members, true, &Member::was_reused);
  const auto failed =
      std::ranges::count_if(result.members, [](const Member& member) { return !member.failure.empty(); });
  double cell_stages = 0;
  for (const Member& member : result.members)
    cell_stages += 4 * static_cast<double>(member.steps * result.grid.size());
  io::Json summary{
      {"members", {{"run", std::ssize(result.members) - reused}, {"reused", reused}, {"failed", failed}}},
      {"ns_per_cell_stage",
       cell_stages > 0 ? io::Json(1e9 * result.member_seconds / cell_stages) : io::Json()},
      {"seconds", {{"members", result.member_seconds}, {"regions", result.region_seconds}}},
      {"interval_factor", result.interval_factor},
      {"validation", to_json(result.validation)}};
  for (std::size_t d = 0; d < result.sensitivities.size(); ++d) {
    summary["sobol"][settings.uncertain[d].name] = {{"first", result.sensitivities[d].first},
                                                    {"total", result.sensitivities[d].total}};
  }
  return summary;
}

void write_results(Invocation& invocation, const io::Json& resolved, const StudySettings& settings,
                   const StudyResult& result) {
  const std::string variable = io::name_of(quantity_names, settings.quantity);
  const Sites sites{.points = result.grid.centres(), .grid = result.grid};
  const RegionResults regions{
      .variable = variable, .sites = sites, .regions = result.regions, .settings = settings.regions};
  regions.write_files(invocation, resolved);
  if (!result.predictions.empty())
    write_predicted_fields(invocation, variable, sites, settings.predict, result.predictions);
  io::Report report = invocation.start_report("Study");
  add_study(report, regions, settings, result);
  invocation.write_report(report, resolved);

  io::Json summary = regions.summary();
  summary.update(summarise(settings, result));
  invocation.print(fmt::format("Ran {} members, and reused {}.", summary["members"]["run"].get<Index>(),
                               summary["members"]["reused"].get<Index>()));
  regions.print(invocation);
  if (result.validation.runs > 0) {
    invocation.print(fmt::format("In {} fresh runs, where the emulator's RMS error was {:.3g}:",
                                 result.validation.runs, result.validation.rmse));
    invocation.print_table(coverage_table(result.validation));
  }
  invocation.print("The shares of the variance of the area past the limit:");
  invocation.print_table(sensitivity_table(settings, result));
  invocation.finish(resolved, summary);
}

}  // namespace

void study(Invocation& invocation) {
  io::Job job(invocation.document());
  Case nominal;
  const Device device = invocation.execution().device;
  invocation.ranks().together([&] {
    nominal = read_case(job);
    if (!nominal.study) job["study"].fail("this key is required");
    for (const UncertainParameter& parameter : nominal.study->uncertain) {
      if (!job.scope().was_used(parameter.name))
        job["study"]["uncertain"][parameter.name].fail("nothing in the case uses it");
    }
    job["study"].blame([&] { require_room(nominal.problem, *nominal.study, invocation.ranks()); });
    // A fault that all members share then names its line.
    start_simulation(job, nominal.problem, {.device = device});
    load_blas(device);
  });
  const StudySettings settings = nominal.study.value_or(StudySettings{});
  std::ranges::for_each(cautions(nominal.problem), invocation.warner());
  invocation.begin();

  nominal.problem.scheme.precision = chosen_precision(nominal.problem.scheme, {.device = device});
  MemberFolder store(invocation.options().output / "members", invocation.document(), nominal.problem,
                     settings);
  const StudyResult result = invocation.compute([&] {
    return run_study(family_of(invocation.document(), settings), settings, store, invocation.execution());
  });
  std::ranges::for_each(result.warnings, invocation.warner());
  invocation.ranks().on_root([&] {
    write_design(invocation, settings, result.members, store);
    write_results(invocation, job.resolved(), settings, result);
  });
}

}  // namespace brink::app
