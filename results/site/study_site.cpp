#include "results/site/study_site.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/study/site_limits.hpp"
#include "results/site/figures.hpp"
#include "results/study/study_text.hpp"

namespace brink::results {
namespace {

/// By verdict, then by chance, and then by how far the mean lies past the limit.
std::vector<Index> by_concern(const jobs::SiteAnswer& answer) {
  const std::vector<double> zones = zones_of(answer.buildings.at("verdict"));
  const std::vector<double>& chances = answer.buildings.at("chance").numbers;
  std::vector<Index> rows = ranked(answer.buildings.at("mean").numbers);
  if (answer.limit["side"] == "below") std::ranges::reverse(rows);
  std::vector<Index> places(rows.size());
  for (Index n = 0; n < std::ssize(rows); ++n) places[rows[n]] = n;
  std::ranges::sort(rows, {}, [&](Index n) {
    return std::tuple(std::fmin(-zones[n], 1), std::fmin(-std::round(100 * chances[n]), 1), places[n]);
  });
  return rows;
}

void add_verdict_table(io::Report& report, const jobs::SiteAnswer& answer, std::span<const Index> rows) {
  const Columns& all = answer.buildings;
  const jobs::Display& display = answer.plan->display;
  const std::string unit = display.unit_of(answer.quantity).name;
  io::Words names{"building", "passed", "chance", "95% range",
                  unit.empty() ? "mean" : fmt::format("mean ({})", unit)};
  if (all.contains("frequency")) names.insert(names.end(), {"times a year", "at most"});
  std::vector<Column> columns(names.size());
  for (Index row = 0; row < all.at("building").size(); ++row) {
    const auto number = [&](const char* name) { return all.at(name).numbers[row]; };
    io::Words cells{all.at("building").text[row], all.at("verdict").text[row]};
    if (!std::isnan(number("chance"))) {
      cells.insert(cells.end(),
                   {chance_in_words(number("chance")), range_in_words(number("low"), number("high")),
                    display.number(answer.quantity, number("mean"))});
      if (all.contains("frequency"))
        cells.insert(cells.end(),
                     {fmt::format("{:.2g}", number("frequency")), bound_in_words(number("frequency_high"))});
    }
    cells.resize(names.size(), "none");
    for (std::size_t n = 0; n < names.size(); ++n) columns[n].text.push_back(std::move(cells[n]));
  }
  Columns table;
  for (std::size_t n = 0; n < names.size(); ++n) table.add(names[n], std::move(columns[n]));
  if (!std::ranges::all_of(all.at("distance").numbers,
                           [](double distance) { return std::isnan(distance); })) {
    table.add("distance", all.at("distance"));
    names.insert(names.begin() + 1, "distance");
  }
  add_table(report, table, names, rows, display, "buildings.csv");
}

io::SiteMap verdict_map(const jobs::SiteAnswer& answer, std::span<const Index> rows) {
  const Column& verdicts = answer.buildings.at("verdict");
  io::SiteMap map = with_zones(building_map(*answer.plan, zones_of(verdicts), rows));
  const std::span names = std::span(map.marks).subspan(answer.plan->marks.size());
  for (std::size_t n = 0; n < names.size(); ++n) {
    if (verdicts.text[rows[n]] == jobs::verdicts[1])
      names[n].label += ": " + chance_in_words(answer.buildings.at("chance").numbers[rows[n]]);
  }
  return map;
}

}  // namespace

std::vector<double> zones_of(const Column& verdicts) {
  std::vector<double> zones;
  for (const std::string& verdict : verdicts.text) {
    const auto position = std::ranges::find(jobs::verdicts, verdict) - jobs::verdicts.begin();
    zones.push_back(position < std::ssize(jobs::verdicts) ? static_cast<double>(2 - position) : NAN);
  }
  return zones;
}

io::SiteMap with_zones(io::SiteMap map) {
  map.quantity = "The limit is passed";
  map.zones = {jobs::verdicts.rbegin(), jobs::verdicts.rend()};
  return map;
}

std::string building_verdicts(const jobs::SiteAnswer& answer) {
  const std::vector<Index> all = by_concern(answer);
  if (all.empty()) return {};
  const auto with = [&](const char* verdict) {
    std::vector<Index> rows = all;
    std::erase_if(rows, [&](Index row) { return answer.buildings.at("verdict").text[row] != verdict; });
    return rows;
  };
  const auto chance_of = [&](Index row) {
    return " at " + chance_in_words(answer.buildings.at("chance").numbers[row]);
  };
  io::Words parts;
  for (const char* const verdict : jobs::verdicts) {
    const std::vector<Index> rows = with(verdict);
    if (rows.empty()) continue;
    parts.push_back(fmt::format("{} on {}", verdict,
                                verdict == jobs::verdicts[1]
                                    ? buildings_in_words(*answer.plan, rows, parts.empty(), chance_of)
                                    : buildings_in_words(*answer.plan, rows, parts.empty())));
  }
  const std::vector<Index> unknown = with("unknown");
  std::string text = parts.empty() ? "" : fmt::format("The limit is passed {}.", fmt::join(parts, "; "));
  if (!unknown.empty())
    text += fmt::format("{}The grid holds too little of {} to tell.{}", text.empty() ? "" : " ",
                        buildings_in_words(*answer.plan, unknown), grid_to_hold(*answer.plan, unknown));
  return text;
}

std::string reaches_in_words(const jobs::SiteAnswer& answer) {
  const jobs::Display& display = answer.plan->display;
  const jobs::Reach inner = answer.reach_of("inner", 1);
  const jobs::Reach outer = answer.reach_of("outer", 1);
  if (std::isnan(outer.distance)) return {};
  return fmt::format(
      "It is passed{} {}possibly as far as {} from the source{}.", answer.plan->where,
      inner.area > 0 ? fmt::format("surely as far as {}, and ", display.amount("distance", inner.distance))
                     : "",
      display.amount("distance", outer.distance),
      outer.meets_a_side ? ", and on past the side of the grid" : "");
}

void add_regions_in_plan(io::Report& report, const jobs::SiteAnswer& answer) {
  std::vector<double> zones = answer.layer("inner");
  std::ranges::transform(zones, answer.layer("outer"), zones.begin(), std::plus());
  report.figure(io::draw(with_zones(plan_map(*answer.plan, std::move(zones), by_concern(answer)))),
                fmt::format("The regions{}.", answer.plan->where));
}

void add_means_and_buildings(io::Report& report, const jobs::LimitFindings& limit,
                             const jobs::SiteAnswer& answer) {
  const jobs::SitePlan& plan = *answer.plan;
  const std::vector<Index> rows = by_concern(answer);
  if (!rows.empty()) {
    report.figure(io::draw(verdict_map(answer, rows)),
                  "Each building's verdict, with the chance beside the names of those that possibly pass.");
    report.paragraph(
        "A building passes the limit if any place on its walls or its roof does. Each is judged alone, and "
        "its mean is of the value at its worst place. A wall that faces a blast takes the reflected "
        "pressure, so it may pass where the open ground does not. Buildings outside the grid are not "
        "judged.");
    add_verdict_table(report, answer, rows);
  }
  const std::string subject = "The mean " + in_words(answer.quantity);
  if (limit.walls) {
    report.figure(
        io::draw(showing(limit.walls->map, answer.quantity,
                         answer.has_own_levels ? answer.levels : std::vector<double>(), plan.display)),
        fmt::format("{} on the walls and roofs, {}.", subject, limit.walls->caption));
  }
  report.figure(io::draw(showing(plan_map(plan, answer.layer("mean"), rows), answer.quantity, answer.levels,
                                 plan.display)),
                fmt::format("{}{}.", subject, plan.where));
  if (!limit.found.frequency) return;
  for (const bool is_bound : {false, true}) {
    io::SiteMap map = plan_map(plan, answer.layer(is_bound ? "frequency_high" : "frequency"), rows);
    map.quantity = "Times a year";
    map.levels = limit.found.frequency_levels();
    for (double& level : map.levels) level *= 1 - 1e-9;  // a certain limit may lie on one
    report.figure(io::draw(map), is_bound
                                     ? "The upper bound of that, with 95% confidence."
                                     : fmt::format("How often a year the limit is passed{}.", plan.where));
  }
}

}  // namespace brink::results
