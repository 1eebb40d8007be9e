#include "results/site/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "io/grid/plane.hpp"
#include "io/plot/labels.hpp"
#include "jobs/flow/site/map_frame.hpp"

namespace brink::results {
namespace {

/// Such as a canopy or a slab: the plan has gas within it, though it is wide enough to take cells.
bool lies_off_the_plan(const jobs::NamedBuilding& building, const Grid& grid,
                       const std::vector<double>& values) {
  const MapPoint middle = building.middle();
  for (const MapPoint& way : Ring{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    const MapPoint place{middle[0] + 0.6 * way[0] * grid.spacing(0),
                         middle[1] + 0.6 * way[1] * grid.spacing(1)};
    if (std::isnan(io::value_at(grid, values, place)) ||
        std::ranges::none_of(building.outline, [&](const Polygon& polygon) { return holds(polygon, place); }))
      return false;
  }
  return true;
}

io::SiteMap empty_plan(const jobs::SitePlan& plan, std::span<const Index> named) {
  io::SiteMap map{.pixels = plan.grid,
                  .axes = {plan.display.label("x"), plan.display.label("y")},
                  .marks = plan.marks,
                  .length_unit = plan.display.unit_of("x").name};
  for (const jobs::NamedBuilding& building : plan.buildings) map.outlines.push_back({building.outline});
  std::ranges::move(jobs::name_marks(plan.buildings, named, plan.grid), std::back_inserter(map.marks));
  return map;
}

}  // namespace

std::string in_words(const std::string& quantity) {
  static const std::map<std::string, std::string> own{{"peak_low", "peak, at least"},
                                                      {"peak_high", "peak, at most"},
                                                      {"impulse_low", "impulse, at least"},
                                                      {"impulse_high", "impulse, at most"},
                                                      {"force_low", "force, at least"},
                                                      {"force_high", "force, at most"},
                                                      {"peak_suction", "suction"},
                                                      {"tnt_equivalent", "as TNT"},
                                                      {"ground_area", "area"}};
  if (own.contains(quantity)) return own.at(quantity);
  std::string words = quantity;
  if (io::is_identifier(words)) std::ranges::replace(words, '_', ' ');
  return words;
}

std::string title_of(const std::string& quantity, const jobs::Display& display) {
  std::string title = in_words(quantity);
  title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  const std::string unit = display.unit_of(quantity).name;
  return unit.empty() ? title : fmt::format("{} ({})", title, unit);
}

std::vector<Index> ranked(const std::vector<double>& values) {
  std::vector<Index> rows(values.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::sort(rows, {}, [&](Index n) { return std::pair(std::fmin(-values[n], HUGE_VAL), n); });
  return rows;
}

std::string buildings_in_words(const jobs::SitePlan& plan, std::span<const Index> rows, bool of_all,
                               const std::function<std::string(Index)>& remark) {
  const std::size_t all = plan.buildings.size();
  const std::string whole = of_all && all > 1 ? fmt::format(" of the {} buildings", all) : "";
  if (rows.empty()) return whole.empty() ? "no building" : "none" + whole;
  const io::Words all_names = jobs::short_names(plan.buildings);
  io::Words names;
  for (const Index row : rows)
    names.push_back(io::svg::shortened(all_names[row], 40) + (remark ? remark(row) : ""));
  const char* const noun = rows.size() == 1 ? " building" : " buildings";
  return fmt::format("{}{} ({})", rows.size(), whole.empty() ? noun : whole,
                     io::abridge(names, names.size() <= 8 ? 8 : 5));
}

std::string grid_to_hold(const jobs::SitePlan& plan, std::span<const Index> rows) {
  Extent wanted = jobs::plan_of(plan.grid);
  double top = NAN;
  bool is_any = false;
  for (const Index row : rows) {
    const jobs::NamedBuilding& building = plan.buildings[row];
    if (!building.goes_on_unseen) continue;
    is_any = true;
    wanted.include(Extent::of(building.outline));
    top = std::fmax(top, building.top.value_or(NAN));
  }
  if (!is_any) return {};
  return fmt::format(
      " To cut none of these off, it must span x = {:.8g} to {:.8g} and y = {:.8g} to {:.8g}{}.",
      wanted.lower[0], wanted.upper[0], wanted.lower[1], wanted.upper[1],
      std::isnan(top) ? "" : fmt::format(", and rise above z = {:.8g}", top));
}

std::string reach_in_words(const jobs::Reach& reach, const jobs::Display& display) {
  if (reach.area == 0) return "no ground";
  const std::string area =
      (display.units == jobs::Units::si ? "" : "an area of ") + display.amount("ground_area", reach.area);
  const std::string far =
      std::isnan(reach.distance)
          ? ""
          : fmt::format(", up to {} from the source", display.amount("distance", reach.distance));
  return area + far + (reach.meets_a_side ? ", and on past the side of the grid" : "");
}

std::string distance_in_words(const jobs::Reach& reach, const jobs::Display& display) {
  return (reach.meets_a_side && !std::isnan(reach.distance) ? "at least " : "") +
         display.number("distance", reach.distance);
}

void add_table(io::Report& report, const Columns& table, const io::Words& names, std::span<const Index> rows,
               const jobs::Display& display, const std::string& file) {
  std::vector<io::Words> cells(1);
  for (const std::string& name : names) cells[0].push_back(title_of(name, display));
  for (const Index row : rows.first(std::min<Index>(std::ssize(rows), most_rows_shown))) {
    io::Words& own = cells.emplace_back();
    for (const std::string& name : names) {
      const Column& column = table.at(name);
      own.push_back(column.text.empty() ? display.number(name, column.numbers[row])
                                        : io::svg::shortened(column.text[row], 48));
    }
  }
  report.table(cells);
  if (std::ssize(rows) > most_rows_shown)
    report.paragraph(
        fmt::format("Those are the first {} of {}. {} has them all.", most_rows_shown, rows.size(), file));
}

io::SiteMap plan_map(const jobs::SitePlan& plan, std::vector<double> values, std::span<const Index> named) {
  io::SiteMap map = empty_plan(plan, named);
  for (std::size_t n = 0; n < plan.buildings.size(); ++n)
    map.outlines[n].is_clear = lies_off_the_plan(plan.buildings[n], plan.grid, values);
  map.values = std::move(values);
  return map;
}

io::SiteMap building_map(const jobs::SitePlan& plan, const std::vector<double>& values,
                         std::span<const Index> named) {
  io::SiteMap map = empty_plan(plan, named);
  for (std::size_t n = 0; n < values.size(); ++n) map.outlines[n].value = values[n];
  // So that a canopy or a slab hides nothing.
  std::ranges::sort(map.outlines, std::greater(), [](const io::SiteMap::Outline& outline) {
    const Extent extent = Extent::of(outline.polygons);
    return (extent.upper[0] - extent.lower[0]) * (extent.upper[1] - extent.lower[1]);
  });
  return map;
}

io::SiteMap showing(io::SiteMap map, const std::string& quantity, const std::vector<double>& levels,
                    const jobs::Display& display) {
  map.quantity = title_of(quantity, display);
  map.values = display.shown(quantity, std::move(map.values));
  map.levels = display.shown(quantity, levels);
  for (io::SiteMap::Outline& outline : map.outlines) outline.value /= display.unit_of(quantity).size;
  return map;
}

io::Words harm_caveats(const std::vector<jobs::Harm>& harms) {
  if (harms.empty()) return {};
  return {
      "Harm is worked out from the loads at each place, which beside a wall are the reflected ones. A "
      "formula that was made for side-on loads then overstates it there."};
}

void explain_harms(io::Report& report, const std::vector<jobs::Harm>& harms) {
  io::Words items;
  for (const jobs::Harm& harm : harms) items.push_back(fmt::format("“{}” is {}.", harm.name, harm.meaning));
  if (!items.empty()) report.list(items);
}

}  // namespace brink::results
