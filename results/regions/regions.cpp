#include "results/commands.hpp"
#include "results/regions/kriging_report.hpp"
#include "results/regions/site_regions.hpp"

namespace brink::results {
namespace {

constexpr const char* exact_note =
    "The field was taken as exact: no uncertainty was modelled, and the two regions coincide.";

std::string verdict(const RegionCheck& check) {
  return fmt::format(
      "The true field passes the limit at {} sites. The inner region {}, and the outer region {}.",
      check.cells, check.inner_holds ? "holds" : "fails", check.outer_holds ? "holds" : "fails");
}

std::string assumptions(const jobs::RegionsFindings& findings) {
  if (findings.kriged.robust) {
    return " The errors are robust: they allow for outliers, for rougher and smoother parts, and for "
           "variation below the "
           "observations' spacing. A feature that no observation touches can still be missed, and nothing is "
           "said of places between the sites.";
  }
  return fmt::format(
      " This assumes that {} is Gaussian, with the covariance and trend below{}. It says nothing of places "
      "between the sites.",
      findings.found.is_logarithm ? "the field's logarithm" : "the field",
      findings.covariance_was_fitted ? ", and takes the fitted covariance as known" : "");
}

}  // namespace

void describe(const jobs::RegionsFindings& findings, const Tree& /*summary*/, Text& text) {
  if (!findings.chosen_columns.empty()) text.line("{}", findings.chosen_columns);
  if (findings.covariance_was_fitted)
    text.line("The fitted covariance is {}.", in_words(findings.kriged.covariance));
  describe_sizes(findings.found, text);
  if (const ModelChecks& checks = findings.kriged.checks; !checks.residuals.empty())
    text.line("{}", in_words(checks.misplaced, std::ssize(checks.residuals)));
  if (findings.is_exact) {
    text.line("{}", exact_note);
  } else if (findings.truth) {
    text.line("{}", verdict(*findings.truth));
  }
}

io::Report report_on(const jobs::RegionsFindings& findings, const ReportOpening& opening) {
  io::Report report = opening.start("Confidence regions");
  report.paragraph(findings.is_exact ? exact_note : guarantee_of(findings.found) + assumptions(findings));
  if (!findings.chosen_columns.empty()) report.paragraph(findings.chosen_columns);
  add_regions(report, findings.found, findings.locations);
  if (const ModelChecks& checks = findings.kriged.checks; !checks.residuals.empty())
    report.paragraph(in_words(checks.misplaced, std::ssize(checks.residuals)));
  if (findings.truth && !findings.is_exact) report.paragraph(verdict(*findings.truth));
  add_model_checks(report, findings.kriged, findings.found.in_degrees ? ", km" : "");
  add_precision_map(report, findings.kriged);
  return report;
}

void write_files(const jobs::RegionsFindings& findings, const Saving& saving) {
  write_regions(findings.found, saving);
}

}  // namespace brink::results
