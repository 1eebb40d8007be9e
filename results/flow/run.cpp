#include <algorithm>
#include <cmath>
#include <numeric>

#include "jobs/flow/grid_choice.hpp"
#include "jobs/flow/run_plan.hpp"
#include "results/commands.hpp"

namespace brink::results {
namespace {

/// A row for each member of a part of the summary, under those keys.
std::vector<io::Words> rows_of(const char* kind, const Tree& all, const io::Words& keys) {
  std::vector<io::Words> rows{{kind}};
  rows[0].insert(rows[0].end(), keys.begin(), keys.end());
  for (const std::string& name : all.keys()) {
    io::Words& row = rows.emplace_back(io::Words{name});
    for (const std::string& key : keys) {
      const Tree& value = all[name][key];
      const bool is_count = value.kind() == Tree::Kind::integer;
      const double number = value.is_null() ? NAN : value.number();
      const bool is_whole = is_count || (number >= 1e3 && number < 1e9);
      row.push_back(std::isnan(number) ? "none"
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

std::vector<io::Words> rows_of_solids(const Tree& solids) {
  Tree shown;
  for (const Index n : solids_to_show(solids)) shown[solids.keys()[n]] = solids[n];
  return rows_of("solid", shown, {"cells", "peak_force", "force_low", "force_high", "time_of_peak"});
}

std::string more_solids_note(const Tree& solids) {
  return fmt::format("Those bear the largest forces. The summary has all {} solids.", solids.size());
}

std::vector<io::Words> rows_of_probes(const Tree& probes) {
  return rows_of(
      "probe", probes,
      {"peak_overpressure", "peak_low", "peak_high", "time_of_peak", "impulse", "arrival", "duration"});
}

std::vector<io::Words> rows_of_panels(const Tree& solids) {
  Tree panels = Tree::map();
  for (const std::string& name : solids.keys()) {
    if (solids[name].contains("failed")) panels[name] = solids[name];
  }
  return rows_of("panel", panels, {"pressure_across", "time_of_failure"});
}

std::vector<io::Words> rows_of_releases(const Tree& releases) {
  Tree named = Tree::map();
  for (const std::string& list : releases.keys()) {
    for (Index n = 0; n < releases[list].size(); ++n)
      named[fmt::format("{} {}", releases[list][n]["kind"].text(), n + 1)] = releases[list][n];
  }
  return rows_of("source", named, {"energy", "mass", "tnt_equivalent"});
}

std::vector<io::Words> rows_of_charge_tests(const Tree& probes) {
  Tree tested = Tree::map();
  for (const std::string& name : probes.keys()) {
    if (probes[name].contains("kingery_bulmash")) tested[name] = probes[name]["kingery_bulmash"];
  }
  return rows_of(
      "Kingery-Bulmash at", tested,
      {"distance", "peak_overpressure", "impulse", "arrival", "reflected_peak", "reflected_impulse"});
}

/// So many curves at a time keep a legend within its picture.
void plot_against_time(io::Report& report, const std::vector<io::Curve>& curves, const char* quantity,
                       jobs::Units units, const char* caption) {
  constexpr Index at_a_time = 8;
  for (Index first = 0; first < std::min<Index>(std::ssize(curves), 8 * at_a_time); first += at_a_time) {
    const Index end = std::min(first + at_a_time, std::ssize(curves));
    report.figure(io::line_plot({curves.begin() + first, curves.begin() + end},
                                jobs::with_unit("time", units), jobs::with_unit(quantity, units)),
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

std::string answer_of(const jobs::RunFindings& findings, const Tree& summary) {
  const jobs::Case& run_case = findings.plan->run_case;
  const auto amount = [&](const char* quantity, double value) {
    const std::string unit = jobs::unit_of(quantity, run_case.units);
    return fmt::format(fmt::runtime(value >= 1e3 && value < 1e9 ? "{:.0f}{}{}" : "{:.4g}{}{}"), value,
                       unit.empty() ? "" : " ", unit);
  };
  const std::string reached =
      fmt::format("By time {}, after {} steps", amount("time", findings.last.time), findings.last.step);
  const Tree& probes = findings.probes;
  if (run_case.is_site() && probes.size() > 0) {
    const auto peak = [&](const std::string& name) { return probes[name]["peak_overpressure"].number(); };
    const std::string worst = std::ranges::max(probes.keys(), {}, peak);
    return fmt::format("{}, the highest peak overpressure at a probe is {}, at {}, with a range of {} to {}.",
                       reached, amount("peak_overpressure", peak(worst)), worst,
                       amount("peak_low", probes[worst]["peak_low"].number()),
                       amount("peak_high", probes[worst]["peak_high"].number()));
  }
  if (const Tree& errors = summary["errors"]; errors.size() > 0)
    return fmt::format("{}, the mean error in {} is {:.3g}.", reached, errors.keys().front(),
                       errors[0]["l1"].number());
  const io::SiteMap& map = findings.view.map;
  return fmt::format("{}, the highest {} on the map below is {:.5g}.", reached, map.quantity,
                     std::ranges::max(map.values));
}

}  // namespace

std::string resolution_note(const Tree& summary) {
  if (!summary.contains("resolution") || summary["resolution"].is_null()) return {};
  const double resolution = summary["resolution"].number();
  return fmt::format("The resolution is {:.3g}. Peaks {} within about {}% on cells {}of {:.3g}.", resolution,
                     resolution >= 0.99 * jobs::default_resolution ? "are" : "would be",
                     summary.contains("clouds") ? 25 : 10,
                     resolution >= 0.99 * jobs::default_resolution ? "up to a width " : "",
                     summary["spacing_needed"].number());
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
  if (findings.solids.size() > 0) text.table(rows_of_solids(findings.solids));
  if (findings.solids.size() > most_solids_shown) text.line("{}", more_solids_note(findings.solids));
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
  io::Report report = opening.start("Run", {answer_of(findings, opening.summary)}, caveats);
  report.heading("The flow");
  report.paragraph(run_case.units == jobs::Units::si ? "All values are in SI units."
                                                     : "All values are in the case's own units.");
  if (run_case.releases.size() > 0) report.table(rows_of_releases(run_case.releases));
  show_view(report, findings.view);
  if (findings.probes.size() > 0) {
    report.heading("Probes");
    report.table(rows_of_probes(findings.probes));
    if (const auto tested = rows_of_charge_tests(findings.probes); tested.size() > 1) {
      report.paragraph(
          "Tests of TNT on open ground have given these values at the probes that have a clear line to a "
          "charge. They know nothing of the site's echoes and shelter. The reflected ones are for a wide "
          "wall that faces the charge.");
      report.table(tested);
    }
    report.table(rows_of("probe", findings.probes,
                         {"impulse_low", "impulse_high", "peak_suction", "negative_impulse"}));
    plot_against_time(report, findings.overpressures, "overpressure", run_case.units,
                      "The overpressure at the probes, as the grid has it. A front is smeared there, so its "
                      "peak is lower than the table's.");
  }
  if (findings.solids.size() > 0) {
    report.heading("Solids");
    report.table(rows_of_solids(findings.solids));
    if (findings.solids.size() > most_solids_shown) report.paragraph(more_solids_note(findings.solids));
    if (const auto panels = rows_of_panels(findings.solids); panels.size() > 1) report.table(panels);
    std::vector<io::Curve> forces;
    for (const Index n : solids_to_show(findings.solids)) forces.push_back(findings.forces[n]);
    plot_against_time(report, forces, "force", run_case.units,
                      "The size of the net force that the overpressure puts on each solid.");
  }
  return report;
}

void write_files(const jobs::RunFindings& findings, const Saving& saving) {
  const Problem& problem = findings.plan->run_case.problem;
  if (!problem.solids.empty())
    io::write_vtk_surface(saving.to.file("surfaces.vtp"), problem.grid, findings.surface);
}

}  // namespace brink::results
