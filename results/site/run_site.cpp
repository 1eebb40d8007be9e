#include "results/site/run_site.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/site/figures.hpp"

namespace brink::results {
namespace {

using jobs::RunDeliverables;
using jobs::SiteAnswer;

/// The rows of the buildings on which a column reaches a level, the highest first.
std::vector<Index> reaching(const RunDeliverables& site, const std::string& column, double level) {
  if (site.facades.empty()) return {};
  const std::vector<double>& values = site.answer.buildings.at(column).numbers;
  std::vector<Index> rows = ranked(values);
  std::erase_if(rows, [&](Index row) { return !(values[row] >= level); });
  return rows;
}

std::vector<Index> by_load(const RunDeliverables& site) {
  return site.facades.empty() ? std::vector<Index>()
                              : ranked(site.answer.buildings.at("peak_overpressure").numbers);
}

/// The column with the upper end of a load's range; itself, if it has none.
std::string upper_end_of(const std::string& quantity) {
  if (quantity == "peak_overpressure") return "peak_high";
  return quantity == "impulse" ? "impulse_high" : quantity;
}

std::string worst_facade_in_words(const RunDeliverables& site) {
  const jobs::Display& display = site.answer.plan->display;
  const Index row = ranked(site.facades.at("peak_overpressure").numbers).front();
  const auto number = [&](const char* name) { return site.facades.at(name).numbers[row]; };
  const std::string& kind = site.facades.at("kind").text[row];
  return fmt::format(
      "The highest load on a building is {} ({} to {}), on the {} of {}{}.",
      display.amount("p", number("peak_overpressure")), display.number("p", number("peak_low")),
      display.number("p", number("peak_high")),
      kind == "wall" ? fmt::format("{} wall", jobs::compass_name(number("bearing"))) : kind,
      site.facades.at("building").text[row],
      std::isnan(number("distance"))
          ? ""
          : fmt::format(", {} from the source", display.amount("distance", number("distance"))));
}

std::string level_in_words(const RunDeliverables& site, const std::string& quantity, double level,
                           const jobs::Harm* harm) {
  const jobs::SitePlan& plan = *site.answer.plan;
  const std::string name = harm != nullptr
                               ? fmt::format("{} of “{}”", harm->is_chance ? "chance" : "factor", quantity)
                               : in_words(quantity);
  const std::string claim = fmt::format("The {} reaches {}", name, plan.display.amount(quantity, level));
  const jobs::Reach reach = site.answer.reach_of(quantity, level);
  const std::string ground = reach.area > 0 ? "over " + reach_in_words(reach, plan.display) : "nowhere";
  if (plan.buildings.empty()) return fmt::format("{}{} {}.", claim, plan.where, ground);
  const std::vector<Index> rows = reaching(site, quantity, level);
  const std::size_t doubtful = reaching(site, upper_end_of(quantity), level).size() - rows.size();
  return fmt::format("{} on {}{}. In the open{}, it does so {}.", claim, buildings_in_words(plan, rows, true),
                     doubtful > 0 ? fmt::format(", and may on {} more", doubtful) : "", plan.where, ground);
}

/// The user's own, up to four. Of round ones, the lowest that ends within the grid says most.
std::vector<double> levels_to_tell(const SiteAnswer& answer) {
  if (answer.levels.empty() || (answer.has_own_levels && answer.levels.size() <= 4)) return answer.levels;
  if (answer.has_own_levels) return {answer.levels.front(), answer.levels.back()};
  const auto closed = std::ranges::find_if(
      answer.levels, [&](double level) { return !answer.reach_of(answer.quantity, level).meets_a_side; });
  return {closed != answer.levels.end() ? *closed : answer.levels.back()};
}

void add_levels(io::Report& report, const RunDeliverables& site) {
  const SiteAnswer& answer = site.answer;
  const jobs::Display& display = answer.plan->display;
  std::vector<io::Words> rows{{title_of(answer.quantity, display), title_of("ground_area", display),
                               "Farthest " + io::lowercase(title_of("distance", display)), "Buildings"}};
  for (const double level : answer.levels) {
    const jobs::Reach reach = answer.reach_of(answer.quantity, level);
    rows.push_back({"from " + display.number(answer.quantity, level),
                    display.number("ground_area", reach.area), distance_in_words(reach, display),
                    std::to_string(reaching(site, answer.quantity, level).size())});
  }
  if (rows.size() > 1) report.table(rows);
}

void add_buildings(io::Report& report, const RunDeliverables& site, const std::vector<jobs::Harm>& harms) {
  const SiteAnswer& answer = site.answer;
  const jobs::SitePlan& plan = *answer.plan;
  const std::vector<Index> rows = by_load(site);
  const std::vector<double> levels =
      answer.has_own_levels && answer.quantity == "peak_overpressure" ? answer.levels : std::vector<double>();
  report.heading("Buildings");
  if (site.walls) {
    report.figure(io::draw(showing(site.walls->map, "peak_overpressure", levels, plan.display)),
                  fmt::format("The peak overpressure on the walls and roofs, {}.", site.walls->caption));
  }
  report.figure(io::draw(showing(building_map(plan, answer.buildings.at("peak_overpressure").numbers, rows),
                                 "peak_overpressure", levels, plan.display)),
                "Each building, by the highest peak overpressure on it.");
  report.paragraph(
      "Each load is the highest anywhere on the building, with its reflection. The force is the net one.");
  io::Words names{"building",  "distance", "peak_overpressure", "peak_low",
                  "peak_high", "impulse",  "peak_force"};
  for (const jobs::Harm& harm : harms) names.push_back(harm.name);
  add_table(report, answer.buildings, names, rows, plan.display, "buildings.csv");
  const std::vector<Index> cut_off = reaching(site, "is_cut_off", 1);
  if (!cut_off.empty())
    report.paragraph(fmt::format("The grid cuts off {}. Their loads and forces are of the part within it.{}",
                                 buildings_in_words(plan, cut_off), grid_to_hold(plan, cut_off)));
  std::vector<Index> untouched = rows;
  std::erase_if(untouched, [&](Index row) { return answer.buildings.at("area").numbers[row] > 0; });
  if (!untouched.empty())
    report.paragraph(fmt::format("There are no loads for {}. They are enclosed, or too small for the cells.",
                                 buildings_in_words(plan, untouched)));
  report.heading("Facades");
  report.paragraph(
      "The bearing is the way that a facade faces, clockwise from north. The means are over its area.");
  add_table(report, site.facades,
            {"building", "kind", "bearing", "area", "peak_overpressure", "mean_peak", "mean_impulse",
             "peak_suction", "arrival"},
            ranked(site.facades.at("peak_overpressure").numbers), plan.display, "facades.csv");
  if (site.panels.empty()) return;
  report.paragraph(fmt::format(
      "panels.csv, panel_pressures.csv and panels.inp have the pressure against time on {} panels. Those "
      "histories are the grid's own, which smears a front, so their peaks are lower than the ones here.",
      site.panels.at("panel").size()));
}

}  // namespace

io::Words site_answers(const RunDeliverables& site, const std::vector<jobs::Harm>& harms) {
  const SiteAnswer& answer = site.answer;
  io::Words sentences;
  const jobs::Harm* const drawn = jobs::harm_named(harms, answer.quantity);
  for (const double level : levels_to_tell(answer))
    sentences.push_back(level_in_words(site, answer.quantity, level, drawn));
  for (const jobs::Harm& harm : harms) {
    if (&harm != drawn) sentences.push_back(level_in_words(site, harm.name, harm.threshold(), &harm));
  }
  if (!site.facades.empty() && site.facades.at("area").size() > 0)
    sentences.push_back(worst_facade_in_words(site));
  return sentences;
}

void add_site(io::Report& report, const RunDeliverables& site, const std::vector<jobs::Harm>& harms) {
  const SiteAnswer& answer = site.answer;
  const jobs::SitePlan& plan = *answer.plan;
  const std::vector<Index> rows = by_load(site);
  const auto add_map = [&](const std::string& name, const std::vector<double>& levels,
                           const std::string& subject) {
    report.figure(io::draw(showing(plan_map(plan, answer.layer(name), rows), name, levels, plan.display)),
                  fmt::format("{}{}.", subject, plan.where));
  };
  report.heading("The site");
  add_map(answer.quantity, answer.levels, "The " + in_words(answer.quantity));
  add_levels(report, site);
  if (!harms.empty()) report.heading("Harm");
  explain_harms(report, harms);
  for (const jobs::Harm& harm : harms) {
    if (harm.name != answer.quantity) add_map(harm.name, harm.levels(), fmt::format("“{}”", harm.name));
  }
  if (!plan.buildings.empty()) add_buildings(report, site, harms);
}

}  // namespace brink::results
