#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "app/case_file.hpp"
#include "app/commands/commands.hpp"
#include "app/names.hpp"
#include "app/region_results.hpp"
#include "io/csv.hpp"
#include "io/hdf5.hpp"

namespace brink::app {
namespace {

/// Keeps each member as an HDF5 file that `regions` and `emulate` can read.
class MemberFolder final : public MemberStore {
 public:
  MemberFolder(io::Path folder, const StudySettings& settings)
      : folder_(std::move(folder)), settings_(&settings) {
    std::filesystem::create_directories(folder_);
  }

  void save(const Member& member, const Field& field) override {
    io::Metadata metadata;
    for (std::size_t d = 0; d < member.parameters.size(); ++d) {
      metadata.parameters.push_back({.name = settings_->uncertain[d].name, .value = member.parameters[d]});
    }
    io::write_hdf5(folder_ / fmt::format("member_{:04}.h5", member.number), field.grid,
                   {{.name = io::name_of(quantity_names, settings_->quantity), .values = field.values}},
                   metadata);
  }

 private:
  io::Path folder_;
  const StudySettings* settings_;
};

ProblemFamily family_of(const io::Document& document, const StudySettings& settings) {
  // Members have no use for the study block, whose numbers may depend on the nominal parameters.
  io::Document base = document;
  std::erase_if(base.root.children, [](const io::YamlNode& block) { return block.key == "study"; });
  return [base, &settings](std::span<const double> values) {
    io::Document member = base;
    for (std::size_t d = 0; d < values.size(); ++d) {
      member.root.find("parameters")->find(settings.uncertain[d].name)->text = fmt::format("{}", values[d]);
    }
    io::Job job(std::move(member));
    return read_case(job).problem;
  };
}

void write_design(const Invocation& invocation, const StudySettings& settings,
                  const std::vector<Member>& members) {
  std::vector<io::Words> rows{{"member", "role"}};
  for (const UncertainParameter& parameter : settings.uncertain) rows.front().push_back(parameter.name);
  rows.front().emplace_back("failure");
  for (const Member& member : members) {
    rows.push_back({std::to_string(member.number), member.validates ? "validation" : "design"});
    for (const double value : member.parameters) rows.back().push_back(fmt::format("{}", value));
    rows.back().push_back(member.failure);
  }
  io::write_csv(invocation.output("design.csv"), rows);
}

std::string describe(const Validation& validation) {
  const auto held = [](const Coverage& coverage) {
    return fmt::format("{:.0f}% ({:.0f}% to {:.0f}%)", 100 * coverage.share, 100 * coverage.lower,
                       100 * coverage.upper);
  };
  return fmt::format(
      "In {} fresh runs, the inner region held in {} and the outer in {}, with 95% intervals.\n"
      "The emulator's RMS error on them was {:.3g}.",
      validation.runs, held(validation.inner), held(validation.outer), validation.rmse);
}

io::Json to_json(const Validation& validation) {
  const auto measured = [&](const io::Json& value) { return validation.runs > 0 ? value : io::Json(); };
  return {{"runs", validation.runs},
          {"inner_coverage", measured(validation.inner.share)},
          {"outer_coverage", measured(validation.outer.share)},
          {"inner_interval", {validation.inner.lower, validation.inner.upper}},
          {"outer_interval", {validation.outer.lower, validation.outer.upper}},
          {"rmse", measured(validation.rmse)}};
}

}  // namespace

void study(Invocation& invocation) {
  io::Job job(invocation.document());
  const Case nominal = read_case(job);
  if (!nominal.study) job["study"].fail("this key is required");
  const StudySettings& settings = *nominal.study;
  for (const UncertainParameter& parameter : settings.uncertain) {
    if (!job.scope().was_used(parameter.name))
      job["study"]["uncertain"][parameter.name].fail("nothing in the case uses it");
  }
  start_simulation(job, nominal.problem,
                   invocation.execution());  // so that a fault of all members names its line
  std::ranges::for_each(cautions(nominal.problem), invocation.warner());
  invocation.begin();

  MemberFolder store(invocation.output("members"), settings);
  const StudyResult result = invocation.compute([&] {
    return run_study(family_of(invocation.document(), settings), settings, store, invocation.execution());
  });
  for (const std::string& warning : result.warnings) invocation.warn(warning);

  const std::string variable = io::name_of(quantity_names, settings.quantity);
  const Sites sites{.points = result.grid.centres(), .grid = result.grid};
  const RegionResults results{
      .variable = variable, .sites = sites, .regions = result.regions, .settings = settings.regions};
  results.write_files(invocation, job.resolved());
  write_design(invocation, settings, result.members);
  results.print(invocation);

  io::Report report = invocation.start_report("Study");
  report.paragraph("Take a new run, with inputs from the stated distributions. " + results.guarantee() +
                   " This is a statement about the solver on this grid, not about its discretisation error.");
  results.add_to(report, {});
  if (result.validation.runs > 0) {
    invocation.print(describe(result.validation));
    report.heading("Validation");
    report.paragraph(describe(result.validation));
  }
  invocation.write_report(report, job.resolved());

  const auto failed =
      std::ranges::count_if(result.members, [](const Member& member) { return !member.failure.empty(); });
  io::Json summary = results.summary();
  summary["members"] = {{"run", result.members.size()}, {"reused", 0}, {"failed", failed}};
  summary["validation"] = to_json(result.validation);
  invocation.finish(job.resolved(), summary);
}

}  // namespace brink::app
