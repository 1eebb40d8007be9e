#include <fmt/ranges.h>

#include <algorithm>

#include "io/plot/pictures.hpp"
#include "results/regions/site_regions.hpp"
#include "results/site/figures.hpp"
#include "results/site/study_site.hpp"
#include "results/study/study_text.hpp"

namespace brink::results {
namespace {

std::string against_solver(const Comparison& comparison, const char* dots, const std::string& quantity) {
  const auto [lowest, highest] = std::ranges::minmax(comparison.solved);
  return io::line_plot({{.label = dots, .x = comparison.solved, .y = comparison.emulated, .is_joined = false},
                        {.label = "agreement", .x = {lowest, highest}, .y = {lowest, highest}}},
                       "solved", "emulated " + quantity);
}

void add_failures(io::Report& report, const StudySettings& settings, const std::vector<Member>& members) {
  std::vector<io::Words> rows{{"member"}};
  for (const UncertainParameter& parameter : settings.uncertain) rows.front().push_back(parameter.name);
  rows.front().emplace_back("failure");
  for (const Member& member : members) {
    if (member.failure.empty()) continue;
    rows.push_back({std::to_string(member.number)});
    for (const double value : member.parameters) rows.back().push_back(fmt::format("{:.6g}", value));
    rows.back().push_back(member.failure);
  }
  if (rows.size() == 1) return;
  report.heading("Members that blew up");
  report.table(rows);
}

void add_validation(io::Report& report, const Validation& validation, const jobs::SiteRegions& found) {
  if (validation.runs == 0) return;
  report.paragraph(fmt::format(
      "These are {} fresh runs at random inputs, which neither the emulator nor the regions have seen. Each "
      "is taken with any allowance for the grid's error.",
      validation.runs));
  report.table(coverage_table(validation));
  if (const std::string note = shortfall_note(validation, found.settings); !note.empty())
    report.paragraph(note);
  Comparison values = validation.values;
  for (std::vector<double>* const side : {&values.solved, &values.emulated}) {
    for (double& value : *side) value /= found.unit_size;
  }
  report.figure(against_solver(values, "cells", found.labelled(found.variable)),
                fmt::format("The emulator against the solver, at random cells of those runs, where {}.",
                            emulator_error_in_words(validation)));
  report.figure(against_solver(validation.passing_cells, "runs", "cells past the limit"),
                "The size of the set that passes the limit, in each of those runs.");
}

std::string title_of(const jobs::LimitFindings& limit, const char* subject) {
  return limit.name.empty() ? subject : fmt::format("{}: {}", limit.name, subject);
}

std::vector<io::Words> size_table(const jobs::SiteRegions& found) {
  std::vector<io::Words> rows{{"The limit is passed", "Array", "Sites", "Share"}};
  const auto add = [&](const char* meaning, const char* array, const std::vector<bool>& region) {
    const Index cells = jobs::cells_in(region);
    rows.push_back(
        {meaning, array, std::to_string(cells),
         fmt::format("{:.1f}%", 100 * static_cast<double>(cells) / static_cast<double>(region.size()))});
  };
  add("surely", "inner", found.regions.inner);
  add("surely or possibly", "outer", found.regions.outer);
  return rows;
}

void add_answer(io::Report& report, const jobs::LimitFindings& limit, const jobs::StudyFindings& study) {
  const jobs::SiteRegions& found = limit.found;
  report.heading(
      title_of(limit, fmt::format("{}here {}", limit.name.empty() ? 'W' : 'w', condition_of(found)).c_str()));
  report.paragraph(
      "Take a new run, with inputs from the stated distributions. " + guarantee_of(found) +
      (limit.result.grid_error
           ? " Both allow for the grid's error, so only the palest zone is surely clear of the limit."
           : ""));
  if (limit.site) {
    add_regions_in_plan(report, *limit.site);
    add_means_and_buildings(report, limit, *limit.site);
  }
  for (const jobs::View& view : limit.views) report.figure(io::draw(view.map), view.caption);
  if (limit.views.empty() && !limit.site)
    report.figure(draw_map(found, found.regions.mean, "mean"), "The sites, by region.");
  report.table(size_table(found));
  if (const io::Words advice = band_advice(limit, study.settings); !advice.empty())
    report.paragraph(fmt::format("{}", fmt::join(advice, " ")));
  if (limit.probes.size() == 0) return;
  report.paragraph(
      "Each probe is judged alone, by its cell's zone and its own chance. The map speaks for all places at "
      "once, so it may leave a probe undecided whose chance is within 1% of certain.");
  report.table(chance_table(limit));
}

void add_evidence(io::Report& report, const jobs::LimitFindings& limit) {
  const jobs::SiteRegions& found = limit.found;
  report.heading(title_of(limit, "Validation and sensitivity"));
  if (found.sites.grid && found.sites.grid->dimensions < 3) {
    report.figure(draw_map(found, found.regions.probability, "probability"),
                  fmt::format("The probability that {}, for each cell alone.", condition_of(found)));
  }
  add_validation(report, limit.result.validation, found);
  if (!limit.result.sensitivity_note.empty()) {
    report.paragraph(fmt::format("There are no Sobol indices, because {}.", limit.result.sensitivity_note));
    return;
  }
  report.paragraph(
      "These Sobol indices give the share of the variance of the area past the limit that each input causes "
      "alone, and together with the others. Their 95% errors take in what the area's emulator misses, and "
      "any grid error.");
  report.table(sensitivity_table(limit.result));
}

/// Which buildings, what area and how far.
std::string site_answer(const jobs::SiteRegions& found, const jobs::SiteAnswer& site) {
  io::Words sentences{fmt::format("The limit is that {}.", condition_of(found)), building_verdicts(site),
                      areas_in_words(found), reaches_in_words(site), confidence_of(found)};
  std::erase(sentences, "");
  return fmt::format("{}", fmt::join(sentences, " "));
}

io::Words scalar_answers(const Tree& scalars) {
  io::Words answers;
  for (const std::string& name : scalars.keys()) {
    const Tree& own = scalars[name];
    const auto end = [&](const char* p, int side) {
      const Tree& bound = own["quantile_ranges"][p][side];
      return bound.is_null() ? "?" : fmt::format("{:.4g}", bound.number());
    };
    answers.push_back(own.is_null()
                          ? name + " has no distribution."
                          : fmt::format("In nine runs of ten, {} lies between {:.4g} and {:.4g}, or with all "
                                        "errors allowed for, between {} and {}.",
                                        name, own["quantiles"]["0.05"].number(),
                                        own["quantiles"]["0.95"].number(), end("0.05", 0), end("0.95", 1)));
  }
  return answers;
}

std::string distribution_in_words(const Distribution& given) {
  using enum Distribution::Kind;
  const std::string range = fmt::format("from {:g} to {:g}", given.lower, given.upper);
  const std::string cut =
      std::isfinite(given.upper) || given.lower > (given.kind == lognormal ? 0 : -HUGE_VAL) ? ", " + range
                                                                                            : "";
  if (given.kind == uniform) return "uniform " + range;
  if (given.kind == normal)
    return fmt::format("normal, with mean {:g} and sd {:g}{}", given.centre, given.spread, cut);
  if (given.kind == lognormal)
    return fmt::format("lognormal, with median {:g} and log sd {:g}{}", given.centre, given.spread, cut);
  if (given.kind == choice) return fmt::format("one of {:g}", fmt::join(given.values, ", "));
  return fmt::format("one of {} samples", given.values.size());
}

io::Words caveats_of(const jobs::StudyFindings& findings) {
  io::Words caveats{
      "Only the inputs that the job calls uncertain vary, and only within their stated distributions."};
  if (findings.is_of_table) {
    caveats.emplace_back("This is a statement about the simulator, not about its own errors.");
  } else if (!findings.settings.grid_error) {
    caveats.emplace_back(
        "This is a statement about the solver on this grid, not about its discretisation error.");
  }
  if (findings.limits.size() > 1) caveats.emplace_back("The confidence holds for each limit alone.");
  if (!findings.limits.empty() && findings.limits.front().found.is_sparse()) {
    caveats.push_back(fmt::format(
        "The regions are of the cells on {}, and of those in the maps. They say nothing of the other air.",
        findings.limits.front().found.choice == jobs::SiteChoice::ground
            ? "the ground"
            : "the ground, the walls and the roofs"));
  }
  std::ranges::copy(harm_caveats(findings.harms), std::back_inserter(caveats));
  if (!findings.site) return caveats;
  std::ranges::copy(site_caveats(*findings.site), std::back_inserter(caveats));
  caveats.emplace_back("The maps show the solids and the bursts at the parameters' nominal values.");
  return caveats;
}

}  // namespace

io::Report report_on(const jobs::StudyFindings& findings, const ReportOpening& opening) {
  io::Words answers;
  for (const jobs::LimitFindings& limit : findings.limits) {
    answers.push_back(title_of(
        limit, (limit.site ? site_answer(limit.found, *limit.site) : answer_of(limit.found)).c_str()));
    if (limit.probes.size() > 0) answers.back() += ' ' + probe_verdicts(limit);
  }
  const Tree scalars = scalars_in_units(findings);
  if (findings.limits.empty()) answers = scalar_answers(scalars);
  if (const std::string note = fire_note(findings.releases); !note.empty()) answers.push_back(note);
  io::Report report = opening.start("Study", answers, caveats_of(findings));
  for (const jobs::LimitFindings& limit : findings.limits) add_answer(report, limit, findings);
  if (!findings.harms.empty()) report.heading("Harm");
  explain_harms(report, findings.harms);
  if (findings.scalars.size() > 0) {
    report.heading("Scalars");
    report.paragraph(
        "These are their distributions for a new run. “Explained” is the share of the variance that the "
        "emulator got right on fresh runs.");
    report.table(scalar_table(scalars));
    for (const std::string& sentence : scalar_sentences(findings, scalars)) report.paragraph(sentence);
  }
  add_sources(report, findings.releases, findings.display);
  if (findings.releases.size() > 0)
    report.paragraph("These are at the parameters' nominal values. " + resolution_note(opening.summary));
  report.heading("Uncertain inputs");
  std::vector<io::Words> inputs{{"input", "distribution"}};
  for (const UncertainParameter& input : findings.settings.uncertain)
    inputs.push_back({input.name, distribution_in_words(input.distribution)});
  report.table(inputs);
  if (!findings.is_of_table) {
    report.heading("Members");
    report.paragraph(fmt::format("There are {} in the design, and {} to validate. {}", findings.settings.runs,
                                 findings.settings.validation_runs, grids_in_words(findings)));
  }
  add_failures(report, findings.settings, findings.members);
  for (const jobs::LimitFindings& limit : findings.limits) add_evidence(report, limit);
  return report;
}

}  // namespace brink::results
