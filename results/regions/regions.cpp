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

io::Words assumptions(const jobs::RegionsFindings& findings) {
  const char* const between = "Nothing is said of places between the sites.";
  if (findings.is_exact) return {exact_note, between};
  const char* const unseen = "A feature that no observation touches can be missed.";
  if (findings.kriged.robust) {
    return {unseen, between,
            "The errors are robust: they allow for outliers, for rougher and smoother parts, and for "
            "variation below the observations' spacing. They do not allow for a bias that all observations "
            "share."};
  }
  return {unseen, between,
          fmt::format("This assumes that {} is Gaussian, with the covariance and trend below{}.",
                      findings.found.is_logarithm ? "the field's logarithm" : "the field",
                      findings.covariance_was_fitted ? ", and takes the fitted covariance as known" : "")};
}

}  // namespace

void describe(const jobs::RegionsFindings& findings, const Tree& /*summary*/, Text& text) {
  if (!findings.chosen_columns.empty()) text.line("{}", findings.chosen_columns);
  if (!findings.place.empty()) text.line("{}", findings.place);
  if (findings.covariance_was_fitted)
    text.line("The fitted covariance is {}.", in_words(findings.kriged.covariance));
  describe_sizes(findings.found, text);
  if (!findings.is_exact) describe_areas(findings.found, text);
  if (findings.found.is_logarithm) text.line("In the files, mean and sd are of the natural logarithm.");
  if (const ModelChecks& checks = findings.kriged.checks; !checks.residuals.empty())
    text.line("{}", in_words(checks.misplaced, std::ssize(checks.residuals)));
  if (findings.is_exact) {
    text.line("{}", exact_note);
  } else if (findings.truth) {
    text.line("{}", verdict(*findings.truth));
  }
}

io::Report report_on(const jobs::RegionsFindings& findings, const ReportOpening& opening) {
  const jobs::SiteRegions& found = findings.found;
  const std::string answer = findings.is_exact
                                 ? fmt::format("{} at {} of the {} sites.", condition_of(found),
                                               jobs::cells_in(found.regions.inner), found.sites.points.rows())
                                 : answer_of(found);
  io::Report report = opening.start("Confidence regions", {answer}, assumptions(findings));
  report.heading("The regions");
  if (!findings.is_exact) report.paragraph(guarantee_of(found));
  if (!findings.chosen_columns.empty()) report.paragraph(findings.chosen_columns);
  if (!findings.place.empty()) report.paragraph(findings.place);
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
