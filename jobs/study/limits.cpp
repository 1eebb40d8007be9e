#include "jobs/study/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/netcdf/frame.hpp"
#include "jobs/names.hpp"
#include "jobs/study/region_views.hpp"
#include "jobs/study/scalar_summary.hpp"
#include "platform/first_error.hpp"
#include "platform/require.hpp"
#include "solver/domain/places.hpp"
#include "solver/problem.hpp"
#include "study/analyse/analysis.hpp"

namespace brink::jobs {
namespace {

using study::Ensemble;

Tree to_tree(const Validation& validation) {
  const auto measured = [&](const Tree& value) { return validation.runs > 0 ? value : Tree(); };
  return {{"runs", validation.runs},
          {"inner_coverage", measured(validation.inner.share)},
          {"outer_coverage", measured(validation.outer.share)},
          {"both_coverage", measured(validation.both.share)},
          {"inner_interval", Tree::list({validation.inner.lower, validation.inner.upper})},
          {"outer_interval", Tree::list({validation.outer.lower, validation.outer.upper})},
          {"rmse", measured(validation.rmse)}};
}

/// Whether a cell would cross a limit on an expression, if its fields reached the levels to which others
/// still rose.
bool may_yet_cross(const Collected& collected, const Limit& limit, const Member& member,
                   std::vector<std::span<const double>> columns, const std::vector<double>& values) {
  std::vector<std::vector<double>> raised;
  raised.reserve(limit.fields.size());
  for (std::size_t n = 0; n < limit.fields.size(); ++n) {
    const Member& own = collected.fields[0].at(limit.fields[n]).members[member.number];
    if (own.rose_from >= own.rose_to) continue;
    for (double& value : raised.emplace_back(columns[n].begin(), columns[n].end())) {
      if (value >= own.rose_from) value = std::max(value, own.rose_to);
    }
    columns[n] = raised.back();
  }
  if (raised.empty() || !limit.formula) return false;
  const Table& points = collected.cells.points;
  return !std::ranges::equal(values, limit.formula->over(points.rows(), columns, points),
                             [&](double now, double then) {
                               return limit.regions.is_passed_by(now) == limit.regions.is_passed_by(then);
                             });
}

/// Outside solids, which are NaN in the fields.
void require_numbers(const std::vector<double>& values, const std::vector<std::span<const double>>& columns,
                     const Table& points, const std::string& member) {
  for (Index cell = 0; cell < points.rows(); ++cell) {
    const auto is_solid = [&](std::span<const double> column) {
      return column.size() > 1 && std::isnan(column[cell]);
    };
    if (std::isfinite(values[cell]) || std::ranges::any_of(columns, is_solid)) continue;
    throw InputError(fmt::format("it is {} at ({:.6g}) in {}", solver::describe_value(values[cell]),
                                 fmt::join(points.row(cell), ", "), member));
  }
}

/// The limit's quantity in each member, on one of the grids.
Ensemble ensemble_of(const Collected& collected, const Limit& limit, int halvings) {
  const std::map<std::string, Ensemble>& fields = collected.fields.at(halvings);
  const Ensemble& first = fields.at(limit.fields.front());
  Ensemble ensemble{first.grid,         first.members,
                    first.points,       std::vector<std::vector<double>>(first.fields.size()),
                    first.nan_is_solid, first.design_is_a_sample};
  const Table points = halvings == 0 ? collected.cells.points : first.grid.centres();
  FirstError error;
#pragma omp parallel for schedule(dynamic)
  for (Member& member : ensemble.members) {
    error.guard([&] {
      if (!limit.formula) {
        ensemble.fields[member.number] = first.fields[member.number];
        return;
      }
      member.rose_from = member.rose_to = 0;  // those levels are the first field's
      std::vector<std::span<const double>> columns;
      for (const std::string& field : limit.fields)
        columns.emplace_back(fields.at(field).fields[member.number]);
      if (std::ranges::any_of(columns, &std::span<const double>::empty)) return;
      for (const double& value : member.parameters) columns.emplace_back(&value, 1);
      const std::vector<double>& values = ensemble.fields[member.number] =
          limit.formula->over(points.rows(), columns, points);
      require_numbers(values, columns, points, study::describe(member, collected.plan.settings));
      if (halvings == 0 && may_yet_cross(collected, limit, member, columns, values)) {
        member.rose_from = -HUGE_VAL;
        member.rose_to = HUGE_VAL;
      }
    });
  }
  error.rethrow();
  return ensemble;
}

decltype(study::CoarserEnsembles::at_range_end) range_ends_of(const Collected& collected,
                                                              const Limit& limit) {
  std::vector<solver::LoadRange> ranges;
  ranges.reserve(limit.fields.size());
  for (const std::string& field : limit.fields)
    ranges.push_back(solver::usual_range(collected.site.problem, quantity_named(field)));
  if (std::ranges::all_of(ranges, [](const solver::LoadRange& range) { return range.high == 1; })) return {};
  return [&collected, &limit, ranges](Index member, std::span<const double> field, bool is_high) {
    if (!limit.formula) return study::at_range_end(field, ranges.front(), is_high);
    std::vector<std::vector<double>> ends(ranges.size());
    for (std::size_t n = 0; n < ranges.size(); ++n)
      ends[n] =
          study::at_range_end(collected.fields[0].at(limit.fields[n]).fields[member], ranges[n], is_high);
    std::vector<std::span<const double>> columns(ends.begin(), ends.end());
    for (const double& value : collected.fields[0].at(limit.fields.front()).members[member].parameters)
      columns.emplace_back(&value, 1);
    return limit.formula->over(collected.cells.points.rows(), columns, collected.cells.points);
  };
}

/// Leaves out the cells that are solid in every member.
void keep_gas_sites(SiteRegions& found) {
  std::vector<Index> kept;
  for (Index cell = 0; cell < found.sites.points.rows(); ++cell) {
    if (!std::isnan(found.regions.probability[cell])) kept.push_back(cell);
  }
  const auto keep = [&](auto&... all) {
    const auto keep_one = [&](auto& values) {
      for (std::size_t n = 0; n < kept.size(); ++n) values[n] = values[kept[n]];
      values.resize(kept.size());
    };
    (keep_one(all), ...);
  };
  Regions& regions = found.regions;
  keep(regions.mean, regions.sd, regions.score, regions.probability, regions.confidence, regions.inner,
       regions.outer);
  keep(found.low_probability, found.high_probability);
  if (std::optional<GridError>& converged = found.converged)
    keep(converged->inner, converged->outer, converged->least_probability, converged->most_probability);
  found.sites.keep(std::move(kept));
}

void label(SiteRegions& found, const Collected& collected, const Limit& limit) {
  found.axes = found.sites.axis_labels(found.in_degrees);
  if (collected.is_of_table) {
    found.length_units = found.sites.length_units(found.in_degrees);
    // The frame is that of the first field alone.
    if (found.sites.frame && !limit.formula && collected.fields[0].size() == 1)
      found.units = found.sites.frame->units;
    return;
  }
  found.units = unit_of(limit.quantity, collected.site.units);
  found.length_units = unit_of("x", collected.site.units);
  found.has_ground = collected.site.is_site() && has_ground(collected.site);
  if (found.has_ground)
    found.ground_layers = layers_above_ground(collected.site.layout, collected.site.problem);
  for (std::string& axis : found.axes) axis = with_unit(axis, collected.site.units);
}

/// In the cell of gas at each probe, or on the worse side of a thin wall. It needs the regions on the whole
/// grid.
void judge_probes(const Case& site, LimitFindings& findings) {
  const SiteRegions& found = findings.found;
  const auto concern_in = [&](Index cell) {
    return std::tuple(found.inner_to_act_on()[cell], found.outer_to_act_on()[cell],
                      std::fmax(found.regions.probability[cell], -1));
  };
  for (std::size_t n = 0; n < site.probe_names.size(); ++n) {
    Index cell = -1;
    for (const auto& standpoint : solver::standpoints_at(site.problem, site.problem.probes[n], "a probe")) {
      const Index other = site.problem.grid.whole().number(standpoint.cell);
      if (cell < 0 || concern_in(other) > concern_in(cell)) cell = other;
    }
    if (std::isnan(found.regions.probability[cell])) continue;  // every member's solids cover it
    const char* const unless_sure = found.outer_to_act_on()[cell] ? "possibly" : "surely not";
    findings.probes[site.probe_names[n]] = found.inner_to_act_on()[cell] ? "surely" : unless_sure;
    findings.probe_chances[site.probe_names[n]] = {
        {"on_grid", found.regions.probability[cell]},
        {"least", found.converged ? Tree(found.converged->least_probability[cell]) : Tree()},
        {"most", found.converged ? Tree(found.converged->most_probability[cell]) : Tree()}};
    findings.probe_chances[site.probe_names[n]].merge(
        range_summary(found.regions.probability[cell], found.low_probability[cell],
                      found.high_probability[cell], found.frequency));
  }
}

BandCauses causes_of(const SiteRegions& found, Index of_inputs) {
  const Index on_grid = cells_in(found.regions.outer) - cells_in(found.regions.inner);
  const Index in_all = cells_in(found.outer_to_act_on()) - cells_in(found.inner_to_act_on());
  return {.inputs = std::min(of_inputs, on_grid),
          .emulator = std::max<Index>(0, on_grid - of_inputs),
          .grid = in_all - on_grid};
}

}  // namespace

LimitFindings apply_limit(const Collected& collected, const Limit& limit, const io::Entry& quantity,
                          Session& session) {
  StudySettings settings = collected.plan.settings;
  settings.regions = limit.regions;
  const auto on_grid = [&](int halvings) {
    return quantity.blame([&] { return ensemble_of(collected, limit, halvings); });
  };
  Ensemble ensemble = on_grid(0);
  std::optional<study::CoarserEnsembles> coarser;
  if (settings.grid_error) coarser = {on_grid(1), on_grid(2), range_ends_of(collected, limit)};
  StudyResult result = study::analyse(std::move(ensemble), settings, session.execution(), coarser);
  for (const std::string& warning : result.warnings) {
    const bool is_shared =
        warning.starts_with("the regions are biased") || warning.starts_with("there were no");
    session.warn(limit.name.empty() || is_shared ? warning : fmt::format("for {}, {}", limit.name, warning),
                 severity_in(result, warning));
  }

  LimitFindings findings{.name = limit.name,
                         .found = {.variable = limit.quantity,
                                   .sites = collected.cells,
                                   .regions = std::move(result.regions),
                                   .settings = limit.regions,
                                   .in_degrees = collected.cells.in_degrees,
                                   .geometry = collected.site.problem.geometry,
                                   .converged = std::move(result.grid_error),
                                   .low_probability = std::move(result.low_probability),
                                   .high_probability = std::move(result.high_probability),
                                   .frequency = collected.plan.frequency}};
  if (!result.predictions.empty()) {
    findings.predicted = {.variable = limit.formula ? "quantity" : limit.quantity,
                          .grid = result.grid,
                          .parameters = settings.predict,
                          .fields = std::move(result.predictions),
                          .cells = collected.cells.points};
  }
  label(findings.found, collected, limit);
  judge_probes(collected.site, findings);
  keep_gas_sites(findings.found);
  findings.band = causes_of(findings.found, result.band_of_inputs);
  if (collected.cells.grid) findings.views = region_views(collected.site, findings.found);
  result.members.clear();
  findings.result = std::move(result);
  return findings;
}

Tree limit_summary(const LimitFindings& limit) {
  const StudyResult& result = limit.result;
  Tree summary = limit.found.summary();
  summary.merge({{"band",
                  {{"inputs", limit.band.inputs},
                   {"emulator", limit.band.emulator},
                   {"grid", limit.found.converged ? Tree(limit.band.grid) : Tree()}}},
                 {"probes", limit.probes},
                 {"probe_chances", limit.probe_chances},
                 {"method", io::name_of(design_method_names, result.method)},
                 {"interval_factor", result.interval_factor},
                 {"validation", to_tree(result.validation)},
                 {"sobol", sobol_summary({result.sensitivities, result.sensitivity_note})},
                 {"area_explained", number_or_null(result.area_explained)},
                 {"sobol_note", result.sensitivity_note}});
  return summary;
}

}  // namespace brink::jobs
