#include <fmt/ranges.h>

#include "io/geo/geo.hpp"
#include "io/grid/vtk.hpp"
#include "io/table/csv_writer.hpp"
#include "results/commands.hpp"
#include "results/emulate/predictions.hpp"
#include "results/regions/site_regions.hpp"
#include "results/site/site_files.hpp"
#include "results/site/study_site.hpp"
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

/// Outlines of the sites at or above each power of ten.
void write_frequency_contours(const jobs::SiteRegions& found, Destination& to) {
  const jobs::Sites& sites = found.sites;
  if (!found.frequency || !sites.grid) return;
  const std::vector<double> levels = found.frequency_levels();
  for (const bool is_bound : {false, true}) {
    const std::vector<double> bands = found.on_grid_of_masks(found.frequency_bands(is_bound));
    io::Arrays masks;
    for (std::size_t n = 0; n < levels.size(); ++n) {
      masks.push_back({.name = fmt::format("{:g}", levels[n]), .values = bands});
      for (double& value : masks.back().values) value = value > static_cast<double>(n) ? 1 : 0;
    }
    const std::string name = is_bound ? "frequency_high" : "frequency";
    io::write_vtk_outlines(to.file(name + ".vtp"), found.grid_of_masks(), masks, "level", levels);
    if (sites.projection)
      io::write_geojson_outlines(to.file(name + ".geojson"), *sites.grid, *sites.projection, masks, "level");
  }
}

void describe_limit(const jobs::LimitFindings& limit, const StudySettings& settings, Text& text) {
  const jobs::SiteRegions& found = limit.found;
  const Validation& validation = limit.result.validation;
  if (!limit.name.empty()) text.line("\n{}", limit.name);
  describe_sizes(found, text);
  describe_areas(found, text);
  for (const auto words : {building_verdicts, reaches_in_words}) {
    if (const std::string sentence = limit.site ? words(*limit.site) : ""; !sentence.empty())
      text.line("{}", sentence);
  }
  if (limit.probes.size() > 0) {
    text.line("{}", probe_verdicts(limit));
    text.table(chance_table(limit));
  }
  for (const std::string& sentence : band_advice(limit, settings)) text.line("{}", sentence);
  if (validation.runs > 0) {
    text.line("In {} fresh runs, where {}:", validation.runs, emulator_error_in_words(validation));
    text.table(coverage_table(validation));
    if (const std::string note = shortfall_note(validation, limit.found.settings); !note.empty())
      text.line("{}", note);
  }
  if (!limit.result.sensitivity_note.empty()) {
    text.line("There are no Sobol indices, because {}.", limit.result.sensitivity_note);
    return;
  }
  text.line("The shares of the variance of the area past the limit:");
  text.table(sensitivity_table(limit.result));
}

}  // namespace

void describe(const jobs::StudyFindings& findings, const Tree& summary, Text& text) {
  if (findings.is_of_table) {
    text.line("Read {} runs.", findings.members.size());
  } else {
    text.line("Ran {} members, and reused {}.", summary["members"]["run"].integer(),
              summary["members"]["reused"].integer());
    text.line("{}", grids_in_words(findings));
  }
  for (const jobs::LimitFindings& limit : findings.limits) describe_limit(limit, findings.settings, text);
  if (const std::string note = fire_note(findings.releases); !note.empty()) text.line("{}", note);
  if (findings.scalars.size() == 0) return;
  text.line("\nFor a new run:");
  text.table(scalar_table(findings.scalars));
  for (const std::string& sentence : scalar_sentences(findings, findings.scalars)) text.line("{}", sentence);
}

void write_files(const jobs::StudyFindings& findings, const Saving& saving) {
  if (!findings.is_of_table) write_design(findings, saving);
  for (const jobs::LimitFindings& limit : findings.limits) {
    saving.to.enter(limit.name);
    write_regions(limit.found, saving);
    write_frequency_contours(limit.found, saving.to);
    if (limit.site) write_study_site(*limit.site, limit.found.frequency_levels(), saving.to);
    write_predicted_fields(limit.predicted, saving.to);
  }
  saving.to.enter({});
}

void describe(const jobs::DesignFindings& findings, const Tree& /*summary*/, Text& text) {
  text.line("design.csv lists {} runs, of which the last {} validate. Run each, and put {}.",
            findings.inputs.rows(), findings.validation_runs,
            findings.to_fill == io::Words{"file"}
                ? "its field file's name under 'file'"
                : fmt::format("its results under '{}'", fmt::join(findings.to_fill, "', '")));
}

void write_files(const jobs::DesignFindings& findings, const Saving& saving) {
  std::vector<io::Words> rows{findings.inputs.names};
  for (Index row = 0; row < findings.inputs.rows(); ++row) {
    io::Words& cells = rows.emplace_back();
    for (const double value : findings.inputs.row(row)) cells.push_back(fmt::format("{}", value));
  }
  std::ranges::copy(findings.to_fill, std::back_inserter(rows.front()));
  for (io::Words& row : rows) row.resize(rows.front().size());
  io::write_csv(saving.to.file("design.csv"), rows);
}

}  // namespace brink::results
