#include <algorithm>

#include "jobs/arrays.hpp"
#include "jobs/commands.hpp"
#include "jobs/flow/case_file.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"
#include "study/ensemble.hpp"

namespace brink::jobs {
namespace {

/// A new design would replace it. In one that is as it was written, every row ends with its empty cells.
void refuse_if_filled_in(const io::Path& path, std::size_t empty_cells) {
  if (!std::filesystem::exists(path)) return;
  const std::string text = io::read_bytes(path);
  const std::string ending = std::string(empty_cells, ',') + '\n';
  Index blank_rows = 0;
  for (std::size_t at = text.find(ending); at != std::string::npos; at = text.find(ending, at + 1))
    ++blank_rows;
  require(text.ends_with('\n') && blank_rows + 1 == std::ranges::count(text, '\n'),
          "{} has been filled in; move it, or choose another folder with -o", path.string());
}

/// What the user is to fill in: the field's file, or without one the scalars that are no inputs.
io::Words columns_to_fill(const StudyPlan& plan, const io::Words& inputs, bool is_of_table) {
  io::Words names;
  for (const Scalar& scalar : plan.scalars) {
    if (!contains(inputs, scalar.source) && !contains(names, scalar.source)) names.push_back(scalar.source);
  }
  return is_of_table && plan.limits.empty() && !names.empty() ? names : io::Words{"file"};
}

}  // namespace

void DesignFindings::add_arrays(JobResult& to) const {
  to.tables.add("design", columns_of(inputs));
}

JobResult design(const Input& input, Session& session) {
  io::JobReader job(input.document);
  if (!job["study"].present()) job["study"].fail("this key is required");
  StudyPlan plan;
  if (job["grid"].present()) {
    plan = read_case(job).study.value_or(StudyPlan{});
  } else {
    job.root().allow({"parameters", "define", "study"});
    declare_parameters(job);
    // A fault in the limits is better found before the runs than after them.
    plan = has_member_table(job) ? read_study(job) : read_design(job);
  }
  const StudySettings& settings = plan.settings;

  DesignFindings findings{.validation_runs = settings.validation_runs};
  for (const UncertainParameter& parameter : settings.uncertain) {
    if (io::lowercase(parameter.name) == "file")
      job["study"]["uncertain"][parameter.name].fail("the table has a column of this name for another use");
    findings.inputs.names.push_back(parameter.name);
  }
  findings.to_fill = columns_to_fill(plan, findings.inputs.names, has_member_table(job));
  std::ranges::for_each(plan.warnings, session.warner());
  for (const Member& member : study::plan_ensemble(settings).members)
    findings.inputs.values.insert(findings.inputs.values.end(), member.parameters.begin(),
                                  member.parameters.end());
  session.ranks().on_root([&] {
    if (session.recorder() != nullptr)
      refuse_if_filled_in(session.recorder()->folder() / "design.csv", findings.to_fill.size());
  });
  session.note_cpu_only();
  session.begin(job.files());
  return session.finish(
      resolved_for_study(job),
      {{"runs", settings.runs}, {"validation_runs", settings.validation_runs}, {"fields", plan.fields()}},
      std::move(findings));
}

}  // namespace brink::jobs
