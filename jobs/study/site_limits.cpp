#include "jobs/study/site_limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/deliverables/wall_view.hpp"
#include "jobs/names.hpp"

namespace brink::jobs {
namespace {

/// A place between two cells lies in a region by how far their ranks lie from its cut. These two layers are
/// positive in their regions.
io::Arrays margins_of(const Regions& regions) {
  io::Arrays margins;
  const auto add = [&](const char* name, const std::vector<bool>& region, double cut) {
    std::vector<double>& values = margins.emplace_back(io::NamedArray{name, regions.score}).values;
    for (std::size_t site = 0; site < values.size(); ++site) {
      const double size = std::isfinite(cut) ? std::abs(values[site] - cut) + 0.5 : 1;
      values[site] = region[site] ? size : -size;
    }
  };
  add("inner_margin", regions.inner, regions.q_inner);
  add("outer_margin", regions.outer, regions.q_outer);
  return margins;
}

io::Arrays layers_of(const SiteRegions& found, const ShownCells& cells, const Grid& grid) {
  io::Arrays all = found.arrays();
  std::ranges::move(margins_of(found.regions), std::back_inserter(all));
  const Index columns = grid.cells[0] * grid.cells[1];
  std::vector<Index> sites(columns, -1);
  for (Index site = 0; site < found.sites.points.rows(); ++site) {
    if (cells.has(grid.whole().cell(found.sites.cell_of(site))))
      sites[found.sites.cell_of(site) % columns] = site;
  }
  for (io::NamedArray& array : all) {
    std::vector<double> plan(columns);
    std::ranges::transform(sites, plan.begin(),
                           [&](Index site) { return site < 0 ? NAN : array.values[site]; });
    array.values = std::move(plan);
  }
  return all;
}

void add_verdicts(const StudyResult& result, const SiteRegions& found, std::span<const NamedBuilding> named,
                  Columns& table) {
  const Index count = std::ssize(named);
  const auto padded = [&](std::vector<double> values, double factor = 1) {
    values.resize(count, NAN);
    for (double& value : values) value *= factor;
    return Column{.numbers = std::move(values)};
  };
  const Column chances = padded(result.regions.probability);
  Column words;
  Column cut_off;
  for (Index n = 0; n < count; ++n) {
    words.text.emplace_back(
        std::isnan(chances.numbers[n])
            ? "unknown"
            : verdict_of(result.regions, n,
                         {chances.numbers[n], result.low_probability[n], result.high_probability[n]},
                         found.settings));
    // The part beyond the grid may bear more.
    if (named[n].goes_on_unseen && words.text.back() == verdicts[2]) words.text.back() = "unknown";
    cut_off.numbers.push_back(named[n].is_cut_off ? 1 : 0);
  }
  table.add("verdict", std::move(words));
  table.add("chance", chances);
  table.add("low", padded(result.low_probability));
  table.add("high", padded(result.high_probability));
  table.add("mean", padded(result.regions.mean));
  table.add("sd", padded(result.regions.sd));
  table.add("is_cut_off", std::move(cut_off));
  if (!found.frequency) return;
  table.add("frequency", padded(result.regions.probability, *found.frequency));
  table.add("frequency_high", padded(result.high_probability, *found.frequency));
}

StudyResult judge_buildings(const Collected& collected, const Limit& limit, const io::Entry& quantity,
                            Session& session, LimitFindings& findings) {
  const StudiedBuildings& buildings = collected.buildings;
  if (buildings.cells.empty()) return {};
  const Grid& grid = collected.site.problem.grid;
  StudySettings settings = collected.plan.settings;
  settings.regions = limit.regions;
  settings.regions.allow_wrong = 0;  // no building is given up
  const Table points = study::GridSites::of(grid, buildings.cells).centres();
  const study::LimitedQuantity limited = limit.on(points);
  std::vector<study::Ensemble> levels =
      quantity.blame([&] { return limited.on_levels(collected.at_walls, settings); });
  if (buildings.nominal_walls && grid.dimensions == 3) {
    findings.walls = wall_view(
        collected.site, buildings.nominal, *buildings.nominal_walls,
        buildings.on_nominal_walls(grid, levels.front().means(study::ParameterSpace(settings))), {});
  }
  StudyResult result =
      study::analyse_groups(std::move(levels), buildings.groups, settings, session.execution(),
                            limited.loads_in(collected.at_walls, settings));
  for (const Warning& warning : result.warnings) {
    if (warning.kind != Warning::Kind::short_coverage) continue;
    session.warn(fmt::format("for the buildings{}, {}", limit.name.empty() ? "" : " under " + limit.name,
                             warning.text),
                 Severity::grave);
  }
  return result;
}

}  // namespace

const char* verdict_of(const Regions& regions, Index site, const study::Estimate& chance,
                       const RegionSettings& settings) {
  constexpr double negligible = 0.01;
  const double risk = 1 - settings.confidence;
  const auto is_sure = [&](bool by_region, double doubt) {
    return doubt <= (by_region ? risk : std::min(risk, negligible));
  };
  if (is_sure(regions.inner[site], 1 - chance.low)) return verdicts[0];
  return verdicts[is_sure(!regions.outer[site], chance.high) ? 2 : 1];
}

void add_site_answer(const Collected& collected, const Limit& limit, const io::Entry& quantity,
                     Session& session, LimitFindings& findings) {
  const Case& site = collected.site;
  const ShownCells cells = ShownCells::of(site);
  const std::vector<NamedBuilding>& named = collected.buildings.named;
  SiteAnswer answer{
      .plan = std::make_shared<const SitePlan>(SitePlan::of(site, cells.where, named)),
      .quantity = limit.quantity,
      .layers = layers_of(findings.found, cells, site.problem.grid),
      .buildings = columns_of(named),
      .limit = {{"side", io::name_of(side_names, limit.regions.side)}, {"value", limit.regions.threshold}}};
  answer.choose_levels(site);
  answer.buildings.add("distance", {.numbers = collected.buildings.least_on_each([&](const MapPoint& place) {
                         return answer.plan->distance_to(place);
                       })});
  add_verdicts(judge_buildings(collected, limit, quantity, session, findings), findings.found, named,
               answer.buildings);
  findings.site = std::move(answer);
}

Tree site_summary(const SiteAnswer& answer) {
  Tree summary;
  for (const std::string region : {"inner", "outer"})
    summary["plan"][region] = answer.reach_of(region, 1).summary();
  for (const char* const verdict : verdicts)
    summary["buildings"][verdict] = std::ranges::count(answer.buildings.at("verdict").text, verdict);
  return summary;
}

}  // namespace brink::jobs
