#include "io/table/csv_writer.hpp"
#include "results/commands.hpp"
#include "results/emulate/predictions.hpp"
#include "results/regions/site_regions.hpp"
#include "results/study/member_folder.hpp"
#include "results/study/study_text.hpp"

namespace brink::results {
namespace {

/// The design, with each member's file if it has one.
void write_design(const jobs::StudyFindings& findings, const Saving& saving) {
  const Columns design = findings.design();
  std::vector<io::Words> rows{design.names()};
  rows.front().emplace_back("file");
  for (const Member& member : findings.members) {
    io::Words& row = rows.emplace_back();
    for (const auto& [name, column] : design)
      row.push_back(column.text.empty() ? fmt::format("{}", column.numbers[member.number])
                                        : column.text[member.number]);
    const bool has_file = saving.members != nullptr && member.failure.empty();
    row.push_back(has_file ? saving.members->path_of(member).lexically_relative(saving.to.folder()).string()
                           : "");
  }
  io::write_csv(saving.to.file("design.csv"), rows);
}

void describe_limit(const jobs::LimitFindings& limit, const StudySettings& settings, Text& text) {
  const jobs::SiteRegions& found = limit.found;
  const Validation& validation = limit.result.validation;
  if (!limit.name.empty()) text.line("\n{}", limit.name);
  if (found.converged) {
    text.line("Where {} in the converged flow, at {:g}% confidence:", condition_of(found),
              100 * found.settings.confidence);
    text.line("  surely (inner_converged): {} of {} sites", jobs::cells_in(found.converged->inner),
              found.sites.points.rows());
    text.line("  possibly (outer_converged): {} sites", jobs::cells_in(found.converged->outer));
    describe_areas(found, text);
    text.line("On this grid alone, without its error:");
  }
  describe_sizes(found, text);
  if (!found.converged) describe_areas(found, text);
  if (limit.probes.size() > 0) {
    text.line("{}", probe_verdicts(limit));
    text.table(chance_table(limit));
  }
  for (const std::string& sentence : band_advice(limit, settings)) text.line("{}", sentence);
  if (validation.runs > 0) {
    text.line("In {} fresh runs, where the emulator's RMS error was {:.3g}:", validation.runs,
              validation.rmse);
    text.table(coverage_table(validation));
  }
  if (!limit.result.sensitivity_note.empty()) {
    text.line("There are no Sobol indices, because {}.", limit.result.sensitivity_note);
    return;
  }
  text.line("The shares of the variance of the area past the limit:");
  text.table(sensitivity_table(settings, limit.result));
}

}  // namespace

void describe(const jobs::StudyFindings& findings, const Tree& summary, Text& text) {
  if (findings.is_of_table) {
    text.line("Read {} runs.", findings.members.size());
  } else {
    text.line("Ran {} members, and reused {}.", summary["members"]["run"].integer(),
              summary["members"]["reused"].integer());
  }
  for (const jobs::LimitFindings& limit : findings.limits) describe_limit(limit, findings.settings, text);
  if (findings.scalars.size() == 0) return;
  text.line("\nFor a new run{}:", findings.is_of_table ? "" : " on this grid");
  text.table(scalar_table(findings.scalars));
  if (findings.is_site)
    text.line(
        "These are of best estimates. A scalar of a probe's peak_high allows for the grid's error too.");
  for (const std::string& sentence : scalar_chances(findings)) text.line("{}", sentence);
}

void write_files(const jobs::StudyFindings& findings, const Saving& saving) {
  if (!findings.is_of_table) write_design(findings, saving);
  for (const jobs::LimitFindings& limit : findings.limits) {
    saving.to.enter(limit.name);
    write_regions(limit.found, saving);
    write_predicted_fields(limit.predicted, saving.to);
  }
  saving.to.enter({});
}

void describe(const jobs::DesignFindings& findings, const Tree& /*summary*/, Text& text) {
  text.line(
      "design.csv lists {} runs, of which the last {} validate. Run each, and put its field file's name "
      "under 'file'.",
      findings.inputs.rows(), findings.validation_runs);
}

void write_files(const jobs::DesignFindings& findings, const Saving& saving) {
  std::vector<io::Words> rows{findings.inputs.names};
  for (Index row = 0; row < findings.inputs.rows(); ++row) {
    io::Words& cells = rows.emplace_back();
    for (const double value : findings.inputs.row(row)) cells.push_back(fmt::format("{}", value));
  }
  for (io::Words& row : rows) row.emplace_back(&row == rows.data() ? "file" : "");
  io::write_csv(saving.to.file("design.csv"), rows);
}

}  // namespace brink::results
