#include "io/table/csv_writer.hpp"
#include "results/commands.hpp"
#include "results/regions/kriging_report.hpp"
#include "results/regions/site_regions.hpp"
#include "results/study/study_text.hpp"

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

std::string preview_in_words(const Regions& regions) {
  const auto sites = static_cast<double>(regions.inner.size());
  const auto inner = static_cast<double>(jobs::cells_in(regions.inner));
  const auto outer = static_cast<double>(jobs::cells_in(regions.outer));
  return fmt::format(
      "The band is wide because not one site may be wrong. With allow_wrong: {:g}, each region may have "
      "{:g}% of all sites wrong. The limit is then passed surely at about {:.0f}% of the sites, and {:.0f}% "
      "stay undecided.",
      KrigedRegions::previewed_allowance, 100 * KrigedRegions::previewed_allowance, 100 * inner / sites,
      100 * (outer - inner) / sites);
}

/// What was made of the readings.
io::Words treatment_of(const jobs::RegionsFindings& findings) {
  io::Words sentences;
  if (findings.bounds > 0)
    sentences.push_back(fmt::format(
        "For {} of the readings, such as those below a detection limit, only a bound on the value was used.",
        findings.bounds));
  if (const std::optional<PowerTransform>& transform = findings.kriged.transform)
    sentences.push_back(fmt::format(
        "The values are skewed, so the model is of {}. The results are in the values' own units.",
        transform->is_logarithm ? "their logarithm"
                                : fmt::format("their transform with the power {:g}", transform->power)));
  return sentences;
}

void add_preview(io::Report& report, const jobs::RegionsFindings& findings, const Regions& preview) {
  jobs::SiteRegions allowing = findings.found;
  allowing.regions.inner = preview.inner;
  allowing.regions.outer = preview.outer;
  report.heading("If a few sites may be wrong");
  report.paragraph(preview_in_words(preview));
  add_regions(report, allowing, findings.samples);
}

std::string next_in_words(const KrigedRegions& kriged) {
  return fmt::format(
      "next.csv lists the {} sites at which further readings should narrow the band most, the best first.",
      kriged.next.size());
}

void add_next(io::Report& report, const jobs::RegionsFindings& findings) {
  const jobs::SiteRegions& found = findings.found;
  report.paragraph(next_in_words(findings.kriged) +
                   " They are chosen to decide the most sites, so they favour parts that are nearly decided "
                   "over those that lie closest to the limit. Which parts those are depends on the "
                   "confidence and on allow_wrong, so settle both first.");
  std::vector<io::Words> rows{{"Order"}};
  for (const std::string& axis : found.axes) rows.front().push_back(axis);
  rows.front().emplace_back("Chance of passing");
  for (const Index site : findings.kriged.next) {
    if (std::ssize(rows) > io::RegionMap::most_numbered) break;
    io::Words row{std::to_string(rows.size())};
    for (const double coordinate : found.sites.points.row(site))
      row.push_back(fmt::format("{:.8g}", coordinate));
    row.push_back(chance_in_words(found.regions.probability[site]));
    rows.push_back(std::move(row));
  }
  report.table(rows);
}

}  // namespace

void describe(const jobs::RegionsFindings& findings, const Tree& /*summary*/, Text& text) {
  if (!findings.chosen_columns.empty()) text.line("{}", findings.chosen_columns);
  if (!findings.place.empty()) text.line("{}", findings.place);
  for (const std::string& sentence : treatment_of(findings)) text.line("{}", sentence);
  if (findings.covariance_was_fitted)
    text.line("The fitted covariance is {}.", in_words(findings.kriged.covariance));
  describe_sizes(findings.found, text);
  if (!findings.is_exact) describe_areas(findings.found, text);
  if (findings.kriged.with_allowance) text.line("{}", preview_in_words(*findings.kriged.with_allowance));
  if (!findings.kriged.next.empty()) text.line("{}", next_in_words(findings.kriged));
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
  for (const std::string& sentence : treatment_of(findings)) report.paragraph(sentence);
  add_regions(report, found, findings.samples, found.sites.points.select_rows(findings.kriged.next));
  if (!findings.kriged.next.empty()) add_next(report, findings);
  add_mean(report, found);
  if (const ModelChecks& checks = findings.kriged.checks; !checks.residuals.empty())
    report.paragraph(in_words(checks.misplaced, std::ssize(checks.residuals)));
  if (findings.truth && !findings.is_exact) report.paragraph(verdict(*findings.truth));
  if (findings.kriged.with_allowance) add_preview(report, findings, *findings.kriged.with_allowance);
  add_model_checks(report, findings.kriged, findings.found.in_degrees ? ", km" : "");
  add_precision_map(report, findings.kriged);
  return report;
}

void write_files(const jobs::RegionsFindings& findings, const Saving& saving) {
  write_regions(findings.found, saving);
  if (!findings.kriged.next.empty()) io::write_csv(saving.to.file("next.csv"), findings.next());
}

}  // namespace brink::results
