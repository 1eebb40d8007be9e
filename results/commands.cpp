#include "results/commands.hpp"

#include <variant>

#include "brink/errors.hpp"
#include "platform/contains.hpp"
#include "results/settings_text.hpp"

namespace brink {
namespace results {

namespace {

constexpr const char* do_not_act = "Do not act on this before you have dealt with the warnings.";

bool has_grave_warning(const Tree& summary) {
  return summary["grave_warnings"].size() > 0;
}

std::string inputs_of(const Tree& summary) {
  std::string inputs;
  for (const Tree& input : summary["inputs"].items()) {
    inputs += fmt::format("{}\n  {} bytes, SHA-256 {}\n", input["name"].text(), input["bytes"].integer(),
                          input["sha256"].is_null() ? "none" : input["sha256"].text());
  }
  return inputs;
}

void add_provenance(io::Report& report, const Tree& summary) {
  const std::string& command = summary["command"].text();
  if (command == "compare") {
    report.heading("What was compared");
    report.paragraph(fmt::format("Brink {} made this, with brink compare.", summary["version"].text()));
    if (summary["inputs"].size() > 0) report.listing(inputs_of(summary));
    return;
  }
  const std::string subject = command == "bench" ? summary["settings"]["benchmark"].text() : "job.yaml";
  std::string line = fmt::format("brink {}{} --device {}", command, subject == "all" ? "" : ' ' + subject,
                                 summary.contains("cpu_share") ? "both" : summary["device"].text());
  for (const std::string& option : summary["options"].keys())
    line += fmt::format(" {} {}", option, summary["options"][option].text());
  if (command == "bench" && summary["settings"]["quick"] == true) line += " --quick";
  const Index ranks = summary["ranks"].integer();
  report.heading("How to make this again");
  report.paragraph(fmt::format(
      "Brink {} made it, on {} rank{}. {}", summary["version"].text(), ranks, ranks == 1 ? "" : "s",
      command == "bench" ? "Run:" : "Save the settings below as job.yaml, and run:"));
  report.listing(line);
  if (summary["inputs"].size() > 0) {
    report.paragraph(
        "These were its inputs. sha256sum prints a file's checksum, and one of over 1 GB has none.");
    report.listing(inputs_of(summary));
  }
  report.heading("Settings");
  report.listing(settings_text(summary["settings"]));
}

}  // namespace

io::Report ReportOpening::start(const std::string& title, const io::Words& answers,
                                const io::Words& not_covered) const {
  io::Report report(job_name.empty() ? title : fmt::format("{}: {}", title, job_name));
  io::Words grave;
  for (const Tree& warning : summary["grave_warnings"].items()) grave.push_back(warning.text());
  if (!grave.empty()) report.grave(do_not_act, grave);
  for (const std::string& answer : answers) report.answer(answer);
  for (const std::string& warning : warnings) {
    if (!contains(grave, warning)) report.warning(warning);
  }
  report.heading("What this does not cover");
  report.list(not_covered);
  return report;
}

std::string report_page(const jobs::Findings& findings, const std::vector<std::string>& warnings,
                        const Tree& summary) {
  const ReportOpening opening{.job_name = findings.call->job_name, .warnings = warnings, .summary = summary};
  return std::visit(
      [&](const auto& found) -> std::string {
        if constexpr (requires { report_on(found, opening); }) {
          io::Report report = report_on(found, opening);
          add_provenance(report, summary);
          return report.html();
        }
        return {};
      },
      findings.of_command);
}

const jobs::Findings& findings_of(const JobResult& result) {
  if (result.findings == nullptr) throw InputError("this result is empty: no job has made it");
  return *result.findings;
}

}  // namespace results

std::string to_text(const JobResult& result) {
  results::Text text;
  std::visit([&](const auto& found) { results::describe(found, result.summary, text); },
             results::findings_of(result).of_command);
  if (results::has_grave_warning(result.summary)) text.line("{}", results::do_not_act);
  return text.str();
}

std::string to_html(const JobResult& result) {
  const jobs::Findings& findings = results::findings_of(result);
  return results::report_page(findings, result.warnings, result.summary);
}

}  // namespace brink
