#include "results/commands.hpp"

#include <variant>

#include "brink/errors.hpp"

namespace brink {
namespace results {

io::Report ReportOpening::start(const std::string& title) const {
  io::Report report(fmt::format("{}: {}", title, job_name));
  for (const std::string& warning : warnings) report.warning(warning);
  return report;
}

std::string report_page(const jobs::Findings& findings, const std::vector<std::string>& warnings,
                        const Tree& settings) {
  const ReportOpening opening{.job_name = findings.call->job_name, .warnings = warnings};
  return std::visit(
      [&](const auto& found) -> std::string {
        if constexpr (requires { report_on(found, opening); }) {
          io::Report report = report_on(found, opening);
          report.heading("Settings");
          report.listing(to_json(settings));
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
  return text.str();
}

std::string to_html(const JobResult& result) {
  const jobs::Findings& findings = results::findings_of(result);
  return results::report_page(findings, result.warnings, result.summary["settings"]);
}

}  // namespace brink
