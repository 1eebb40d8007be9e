#include "io/table/csv_writer.hpp"
#include "results/commands.hpp"
#include "results/emulate/predictions.hpp"
#include "results/regions/site_regions.hpp"
#include "results/study/member_folder.hpp"
#include "results/study/study_report.hpp"

namespace brink::results {
namespace {

/// The design, with each member's file if it has one.
void write_design(const jobs::StudyFindings& findings, const Saving& saving) {
  const Columns design = findings.design();
  std::vector<io::Words> rows{design.names()};
  rows.front().emplace_back("file");
  for (const Member& member : findings.result.members) {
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

}  // namespace

void describe(const jobs::StudyFindings& findings, const Tree& summary, Text& text) {
  const Validation& validation = findings.result.validation;
  text.line("Ran {} members, and reused {}.", summary["members"]["run"].integer(),
            summary["members"]["reused"].integer());
  describe_sizes(findings.found, text);
  if (validation.runs > 0) {
    text.line("In {} fresh runs, where the emulator's RMS error was {:.3g}:", validation.runs,
              validation.rmse);
    text.table(coverage_table(validation));
  }
  text.line("The shares of the variance of the area past the limit:");
  text.table(sensitivity_table(findings.settings, findings.result));
}

void write_files(const jobs::StudyFindings& findings, const Saving& saving) {
  write_design(findings, saving);
  write_regions(findings.found, saving);
  write_predicted_fields(findings.predicted, saving.to);
}

}  // namespace brink::results
