#include <algorithm>
#include <cmath>
#include <numeric>

#include "jobs/flow/grid_choice.hpp"
#include "jobs/flow/run_plan.hpp"
#include "results/commands.hpp"
#include "results/site/figures.hpp"
#include "results/site/run_site.hpp"
#include "results/site/site_files.hpp"

namespace brink::results {
namespace {

using Shown = std::optional<jobs::Display>;

/// A row for each member of a part of the summary, under those keys. A report has them in its own units.
std::vector<io::Words> rows_of(const char* kind, const Tree& all, const io::Words& keys,
                               const Shown& display) {
  std::vector<io::Words> rows{{display ? title_of(kind, *display) : kind}};
  for (const std::string& key : keys) rows[0].push_back(display ? title_of(key, *display) : key);
  for (const std::string& name : all.keys()) {
    io::Words& row = rows.emplace_back(io::Words{name});
    for (const std::string& key : keys) {
      const Tree& value = all[name][key];
      const double number = value.is_null() ? NAN : value.number();
      const bool is_whole = value.kind() == Tree::Kind::integer || (number >= 1e3 && number < 1e9);
      row.push_back(display || std::isnan(number)
                        ? display.value_or(jobs::Display{}).number(key, number)
                        : fmt::format(fmt::runtime(is_whole ? "{:.0f}" : "{:.4g}"), number));
    }
  }
  return rows;
}

constexpr Index most_solids_shown = 64;

/// The positions of the solids to show: all, or those that bear the largest forces.
std::vector<Index> solids_to_show(const Tree& solids) {
  std::vector<Index> shown(solids.size());
  std::iota(shown.begin(), shown.end(), 0);
  if (solids.size() <= most_solids_shown) return shown;
  std::ranges::sort(shown, {}, [&](Index n) { return std::pair(-solids[n]["peak_force"].number(), n); });
  shown.resize(most_solids_shown);
  return shown;
}

std::vector<io::Words> rows_of_solids(const Tree& solids, const Shown& display = {}) {
  Tree shown;
  for (const Index n : solids_to_show(solids)) shown[solids.keys()[n]] = solids[n];
  return rows_of("solid", shown, {"cells", "peak_force", "force_low", "force_high", "time_of_peak"}, display);
}

std::string more_solids_note(const Tree& solids) {
  return fmt::format("Those bear the largest forces. The summary has all {} solids.", solids.size());
}

std::vector<io::Words> rows_of_probes(const Tree& probes, const Shown& display = {}) {
  return rows_of(
      "probe", probes,
      {"peak_overpressure", "peak_low", "peak_high", "time_of_peak", "impulse", "arrival", "duration"},
      display);
}

std::vector<io::Words> rows_of_panels(const Tree& solids, const Shown& display = {}) {
  Tree panels = Tree::map();
  for (const std::string& name : solids.keys()) {
    if (solids[name].contains("failed")) panels[name] = solids[name];
  }
  return rows_of("panel", panels, {"pressure_across", "time_of_failure"}, display);
}

std::vector<io::Words> rows_of_releases(const Tree& releases, const Shown& display = {}) {
  Tree named = Tree::map();
  for (const std::string& list : releases.keys()) {
    for (Index n = 0; n < releases[list].size(); ++n) {
      const Tree& one = releases[list][n];
      const std::string name = fmt::format("{} {}", one["kind"].text(), n + 1);
      const bool is_in_fire = one.contains("combustion") && one["combustion"].number() > 0;
      named[one.contains("gas")
                ? fmt::format("{} ({}{})", name, one["gas"].text(), is_in_fire ? ", in a fire" : "")
                : name] = one;
    }
  }
  return rows_of("source", named, {"energy", "mass", "tnt_equivalent"}, display);
}

std::vector<io::Words> rows_of_charge_tests(const Tree& probes, const Shown& display = {}) {
  Tree tested = Tree::map();
  for (const std::string& name : probes.keys()) {
    if (probes[name].contains("kingery_bulmash")) tested[name] = probes[name]["kingery_bulmash"];
  }
  return rows_of(
      "Kingery-Bulmash at", tested,
      {"distance", "peak_overpressure", "impulse", "arrival", "reflected_peak", "reflected_impulse"},
      display);
}

/// So many curves at a time keep a legend within its picture.
void plot_against_time(io::Report& report, std::vector<io::Curve> curves, const char* quantity,
                       const jobs::Display& display, const char* caption) {
  for (io::Curve& curve : curves)
    curve = {curve.label, display.shown("time", std::move(curve.x)),
             display.shown(quantity, std::move(curve.y))};
  constexpr Index at_a_time = 8;
  for (Index first = 0; first < std::min<Index>(std::ssize(curves), 8 * at_a_time); first += at_a_time) {
    const Index end = std::min(first + at_a_time, std::ssize(curves));
    report.figure(io::line_plot({curves.begin() + first, curves.begin() + end}, display.label("time"),
                                display.label(quantity)),
                  caption);
  }
}

void show_view(io::Report& report, const jobs::View& view) {
  const io::SiteMap& map = view.map;
  if (map.pixels.dimensions == 2 || !map.solid_names.empty()) report.figure(io::draw(map), view.caption);
  if (map.pixels.dimensions == 2) return;
  io::Curve profile{.label = map.quantity};
  for (Index n = 0; n < map.pixels.size(); ++n) {
    if (!std::isfinite(map.values[n])) continue;
    profile.x.push_back(map.pixels.centre({n})[0]);
    profile.y.push_back(map.values[n]);
  }
  report.figure(io::line_plot({profile}, map.axes[0], map.quantity), view.caption);
}

std::string worst_probe_in_words(const Tree& probes, const jobs::Display& display) {
  const auto peak = [&](const std::string& name) { return probes[name]["peak_overpressure"].number(); };
  const std::string worst = std::ranges::max(probes.keys(), {}, peak);
  return fmt::format("The highest peak overpressure at a probe is {} ({} to {}), at {}.",
                     display.amount("p", peak(worst)),
                     display.number("p", probes[worst]["peak_low"].number()),
                     display.number("p", probes[worst]["peak_high"].number()), worst);
}

io::Words answers_of(const jobs::RunFindings& findings, const Tree& summary) {
  const jobs::Case& run_case = findings.plan->run_case;
  const jobs::Display display = run_case.display();
  io::Words answers = findings.site ? site_answers(*findings.site, run_case.harms) : io::Words();
  if (run_case.is_site() && findings.probes.size() > 0)
    answers.push_back(worst_probe_in_words(findings.probes, display));
  const std::string reached = "By time " + display.amount("time", findings.last.time);
  if (const Tree& errors = summary["errors"]; errors.size() > 0)
    answers.push_back(fmt::format("{}, the mean error in {} is {:.3g}.", reached, errors.keys().front(),
                                  errors[0]["l1"].number()));
  if (!answers.empty()) return answers;
  if (findings.site) return {reached + ", no load has risen."};
  const io::SiteMap& map = findings.view.map;
  return {fmt::format("{}, the highest {} on the map below is {:.5g}.", reached, map.quantity,
                      std::ranges::max(map.values))};
}

}  // namespace

void add_sources(io::Report& report, const Tree& releases, const jobs::Display& display) {
  if (releases.size() == 0) return;
  report.heading("Sources");
  report.table(rows_of_releases(releases, display));
}

std::string resolution_note(const Tree& summary) {
  if (!summary.contains("resolution") || summary["resolution"].is_null()) return {};
  const double resolution = summary["resolution"].number();
  const bool is_si = summary["settings"].contains("units") && summary["settings"]["units"] == "si";
  return fmt::format("The resolution is {:.3g}. Peaks {} within about {}% on cells {}of {:.3g}{}.",
                     resolution, resolution >= 0.99 * jobs::default_resolution ? "are" : "would be",
                     summary.contains("clouds") ? 25 : 10,
                     resolution >= 0.99 * jobs::default_resolution ? "up to a width " : "",
                     summary["spacing_needed"].number(), is_si ? " m" : "");
}

void describe(const jobs::RunFindings& findings, const Tree& summary, Text& text) {
  text.line("Reached time {:g} in {} steps, at {:.3g} ns per cell and stage.", findings.last.time,
            findings.last.step, summary["ns_per_cell_stage"].number());
  for (const std::string& name : summary["errors"].keys()) {
    const Tree& error = summary["errors"][name];
    text.line("Error in {}: L1 {:.4e}, L2 {:.4e}, maximum {:.4e}", name, error["l1"].number(),
              error["l2"].number(), error["linf"].number());
  }
  if (!findings.plan->run_case.is_site()) return;
  if (const std::string note = resolution_note(summary); !note.empty()) text.line("{}", note);
  for (const auto& rows :
       {rows_of_releases(findings.plan->run_case.releases), rows_of_probes(findings.probes),
        rows_of_charge_tests(findings.probes), rows_of_panels(findings.solids)}) {
    if (rows.size() > 1) text.table(rows);
  }
  if (const std::string note = fire_note(summary); !note.empty()) text.line("{}", note);
  if (findings.solids.size() > 0) text.table(rows_of_solids(findings.solids));
  if (findings.solids.size() > most_solids_shown) text.line("{}", more_solids_note(findings.solids));
  if (!findings.site) return;
  for (const std::string& answer : site_answers(*findings.site, findings.plan->run_case.harms))
    text.line("{}", answer);
}

io::Report report_on(const jobs::RunFindings& findings, const ReportOpening& opening) {
  const jobs::Case& run_case = findings.plan->run_case;
  io::Words caveats{
      "The results have the grid's error. Run the case again with more cells, or use brink converge, to see "
      "its size.",
      "The gas is ideal, and has no viscosity or heat conduction."};
  if (run_case.is_site()) {
    caveats = site_caveats(run_case.problem);
    caveats.insert(caveats.begin(),
                   "Each load is a best estimate from the grid, and its range holds the true one at about "
                   "nine places in ten. " +
                       resolution_note(opening.summary));
  }
  std::ranges::copy(harm_caveats(run_case.harms), std::back_inserter(caveats));
  if (run_case.units != jobs::Units::si)
    caveats.emplace_back("The case states no units, so all values are in its own.");
  const jobs::Display display = run_case.display();
  io::Words answers = answers_of(findings, opening.summary);
  if (const std::string note = fire_note(run_case.releases); !note.empty()) answers.push_back(note);
  io::Report report = opening.start("Run", answers, caveats);
  if (findings.site) {
    add_site(report, *findings.site, run_case.harms);
  } else {
    report.heading("The flow");
    show_view(report, findings.view);
    explain_harms(report, run_case.harms);
  }
  add_sources(report, run_case.releases, display);
  if (findings.probes.size() > 0) {
    report.heading("Probes");
    report.table(rows_of_probes(findings.probes, display));
    if (const auto tested = rows_of_charge_tests(findings.probes, display); tested.size() > 1) {
      report.paragraph(
          "Tests of TNT on open ground have given these values at the probes that have a clear line to a "
          "charge. They know nothing of the site's echoes and shelter. The reflected ones are for a wide "
          "wall that faces the charge.");
      report.table(tested);
    }
    io::Words further{"impulse_low", "impulse_high", "peak_suction", "negative_impulse"};
    for (const jobs::Harm& harm : run_case.harms) further.push_back(harm.name);
    report.table(rows_of("probe", findings.probes, further, display));
    plot_against_time(report, findings.overpressures, "overpressure", display,
                      "The overpressure at the probes, as the grid has it. A front is smeared there, so its "
                      "peak is lower than the table's.");
  }
  if (findings.solids.size() > 0) {
    report.heading("Solids");
    report.table(rows_of_solids(findings.solids, display));
    if (findings.solids.size() > most_solids_shown) report.paragraph(more_solids_note(findings.solids));
    if (const auto panels = rows_of_panels(findings.solids, display); panels.size() > 1) report.table(panels);
    std::vector<io::Curve> forces;
    for (const Index n : solids_to_show(findings.solids)) forces.push_back(findings.forces[n]);
    plot_against_time(report, forces, "force", display,
                      "The size of the net force that the overpressure puts on each solid.");
  }
  return report;
}

void write_files(const jobs::RunFindings& findings, const Saving& saving) {
  const Problem& problem = findings.plan->run_case.problem;
  if (!problem.solids.empty())
    io::write_vtk_surface(saving.to.file("surfaces.vtp"), problem.grid, findings.surface);
  if (findings.site) write_run_site(*findings.site, saving.to);
}

}  // namespace brink::results
