#include "results/study/study_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "platform/math/order_statistic.hpp"

namespace brink::results {
namespace {

std::string finer_grid_advice(const Grid& grid, double observed_order) {
  if (observed_order < 0.2)
    return "The grid does not resolve the flow yet, so try at least twice the cells along each axis.";
  // A band at a shock narrows only as the cells do, whatever the order beside it.
  const double factor =
      std::pow(2, 1 / (std::isnan(observed_order) ? 1 : std::clamp(observed_order, 0.5, 1.0)));
  std::vector<Index> cells(grid.dimensions);
  for (int axis = 0; axis < grid.dimensions; ++axis)
    cells[axis] = std::llround(factor * static_cast<double>(grid.cells[axis]) / 2) * 2;
  return fmt::format(
      "About {} cells would {}, at {:.0f} times the cost.", fmt::join(cells, " × "),
      std::isnan(observed_order)
          ? "narrow the grid's part by a third to a half"
          : fmt::format("halve the grid's part (its observed order is {:.1f})", observed_order),
      std::pow(factor, grid.dimensions + 1));
}

/// The input that causes most of the variance, and up to two more that cause a tenth of it.
std::string main_causes(const Tree& sobol) {
  const auto share_of = [&](const std::string& input) {
    return std::min(1.0, sobol[input]["total"].number());
  };
  io::Words inputs = sobol.keys();
  std::ranges::sort(inputs, std::greater(), share_of);
  io::Words causes;
  for (const std::string& input : inputs) {
    if (causes.empty() || (causes.size() < 3 && share_of(input) >= 0.1))
      causes.push_back(fmt::format("{} {:.0f}%", input, 100 * share_of(input)));
  }
  return fmt::format("{}", fmt::join(causes, ", "));
}

/// An end of a range is rounded outwards.
std::string percentage(double chance, double (*round)(double)) {
  const double steps = chance < 0.01 || chance > 0.99 ? 10 : 1;
  return fmt::format("{:g}%", round(std::round(100 * steps * chance * 1e6) / 1e6) / steps);
}

std::string quantile_in_words(const Tree& scalar, const char* p) {
  const auto end = [&](int n) {
    const Tree& value = scalar["quantile_ranges"][p][n];
    return value.is_null() ? "?" : fmt::format("{:.4g}", value.number());
  };
  return fmt::format("{:.5g} ({} to {})", scalar["quantiles"][p].number(), end(0), end(1));
}

}  // namespace

std::string chance_in_words(double chance) {
  if (chance < 0.001) return "under 0.1%";
  return chance > 0.999 ? "over 99.9%" : percentage(chance, std::round);
}

std::string range_in_words(double low, double high) {
  return fmt::format("{} to {}", percentage(low, std::floor), percentage(high, std::ceil));
}

std::string bound_in_words(double bound) {
  const double step = std::pow(10, std::floor(std::log10(bound)) - 1);
  return fmt::format("{:.2g}", std::ceil(bound / step - 1e-9) * step);
}

Tree scalars_in_units(const jobs::StudyFindings& findings) {
  Tree shown = Tree::map();
  for (Index n = 0; n < findings.scalars.size(); ++n) {
    const auto& [unit, size] = findings.scalar_units[n];
    const std::string& name = findings.scalars.keys()[n];
    Tree& own = shown[unit.empty() ? name : fmt::format("{} ({})", name, unit)] = findings.scalars[n];
    if (own.is_null()) continue;
    std::vector values{&own["mean"], &own["sd"]};
    for (const std::string& p : own["quantiles"].keys())
      values.insert(values.end(),
                    {&own["quantiles"][p], &own["quantile_ranges"][p][0], &own["quantile_ranges"][p][1]});
    if (own.contains("limit")) values.push_back(&own["limit"]["value"]);
    for (Tree* const value : values) {
      if (!value->is_null()) *value = value->number() / size;
    }
  }
  return shown;
}

std::vector<io::Words> coverage_table(const Validation& validation) {
  const auto row = [](const char* name, const Coverage& coverage) -> io::Words {
    return {name, fmt::format("{:.1f}%", 100 * coverage.share),
            fmt::format("{:.1f}% to {:.1f}%", 100 * coverage.lower, 100 * coverage.upper)};
  };
  return {{"region", "held in", "95% interval"},
          row("inner", validation.inner),
          row("outer", validation.outer),
          row("both", validation.both)};
}

std::string shortfall_note(const Validation& validation, const RegionSettings& settings) {
  const double stated = 1 - settings.alpha();
  const bool is_short = std::min(validation.inner.share, validation.outer.share) < stated - 1e-9;
  const bool is_warned_of = std::min(validation.inner.upper, validation.outer.upper) < stated;
  if (!is_short || is_warned_of) return {};
  return fmt::format(
      "A region held less often than {:g}%, but by no more than chance explains in {} runs. More "
      "validation_runs would test it better.",
      100 * stated, validation.runs);
}

std::string emulator_error_in_words(const Validation& validation) {
  const Comparison& values = validation.values;
  std::vector<double> shares(values.solved.size());
  for (std::size_t n = 0; n < values.solved.size(); ++n)
    shares[n] = std::abs(values.emulated[n] / values.solved[n] - 1);
  const auto [least, most] = std::ranges::minmax(values.solved);
  // Where values span orders of magnitude, a few of them make the root mean square.
  if (least <= 0 || most < 100 * least)
    return fmt::format("the emulator's RMS error was {:.3g}", validation.rmse);
  return fmt::format("nine in ten of the emulator's values were within {}",
                     percentage(percentile_of(std::move(shares), 90), std::ceil));
}

std::vector<io::Words> sensitivity_table(const StudyResult& result) {
  std::vector<io::Words> rows{{"input", "alone", "in total"}};
  for (const Sensitivity& own : result.sensitivities) {
    rows.push_back({own.inputs, fmt::format("{:.2f} ± {:.2f}", own.first, own.first_error),
                    fmt::format("{:.2f} ± {:.2f}", own.total, own.total_error)});
  }
  return rows;
}

std::vector<io::Words> scalar_table(const Tree& scalars) {
  std::vector<io::Words> rows{
      {"scalar", "mean", "sd", "5%", "median", "95%", "explained", "varies most with"}};
  for (const std::string& name : scalars.keys()) {
    io::Words& row = rows.emplace_back(io::Words{name});
    if (const Tree& own = scalars[name]; !own.is_null()) {
      for (const char* const moment : {"mean", "sd"})
        row.push_back(fmt::format("{:.5g}", own[moment].number()));
      for (const char* const p : {"0.05", "0.5", "0.95"}) row.push_back(quantile_in_words(own, p));
      row.push_back(own["explained"].is_null() ? "untested"
                                               : percentage(own["explained"].number(), std::floor));
      row.push_back(own["sobol"].is_null() ? "withheld" : main_causes(own["sobol"]));
    }
    row.resize(rows.front().size(), "none");
  }
  return rows;
}

std::string grids_in_words(const jobs::StudyFindings& findings) {
  const StudySettings& settings = findings.settings;
  const std::string mixture = settings.fine_runs < settings.runs
                                  ? fmt::format(
                                        "The design ran on cells twice as large, and {} of its runs on the "
                                        "case's own grid correct it. ",
                                        settings.fine_runs)
                                  : "";
  return mixture + (settings.grid_error ? "The regions, verdicts and ranges allow for the grid's error."
                                        : "Nothing here allows for the grid's error.");
}

io::Words scalar_sentences(const jobs::StudyFindings& findings, const Tree& scalars) {
  const char* const on_a_grid = findings.settings.grid_error ? " and the grid's" : ", but not the grid's";
  io::Words sentences{
      fmt::format("The ranges hold with 95% confidence, and allow for the emulator's error{}.",
                  findings.is_of_table ? "" : on_a_grid)};
  for (const std::string& name : scalars.keys()) {
    const Tree& own = scalars[name];
    if (own.is_null()) continue;
    if (own["source"] == "members" && own["sd"].number() > 0)
      sentences.push_back(
          fmt::format("The emulator misses too much of {}, so its figures are the members' own.", name));
    if (own["sobol"].is_null())
      sentences.push_back(fmt::format("There are no Sobol indices, because {}.", own["sobol_note"].text()));
    if (!own.contains("limit")) continue;
    const Tree& limit = own["limit"];
    sentences.push_back(fmt::format("The chance that {} is at or {} {:g} is {} ({}).", name,
                                    limit["side"].text(), limit["value"].number(),
                                    chance_in_words(limit["chance"].number()),
                                    range_in_words(limit["low"].number(), limit["high"].number())));
    if (!limit.contains("frequency")) continue;
    sentences.back() +=
        fmt::format(" That is {:.2g} times a year, and at most {}.", limit["frequency"].number(),
                    bound_in_words(limit["frequency_high"].number()));
  }
  return sentences;
}

std::vector<io::Words> chance_table(const jobs::LimitFindings& limit) {
  std::vector<io::Words> rows{{"probe", "passed", "chance", "95% range"}};
  if (limit.found.frequency) rows.front().insert(rows.front().end(), {"times a year", "at most"});
  for (const std::string& name : limit.probe_chances.keys()) {
    const Tree& own = limit.probe_chances[name];
    io::Words& row =
        rows.emplace_back(io::Words{name, limit.probes[name].text(), chance_in_words(own["chance"].number()),
                                    range_in_words(own["low"].number(), own["high"].number())});
    if (!limit.found.frequency) continue;
    row.push_back(fmt::format("{:.2g}", own["frequency"].number()));
    row.push_back(bound_in_words(own["frequency_high"].number()));
  }
  return rows;
}

std::string probe_verdicts(const jobs::LimitFindings& limit) {
  io::Words parts;
  for (const char* const verdict : {"surely", "possibly", "surely not"}) {
    io::Words names = limit.probes.keys();
    std::erase_if(names, [&](const std::string& name) { return limit.probes[name] != verdict; });
    if (!names.empty()) parts.push_back(fmt::format("{} at {}", verdict, io::abridge(names, 12)));
  }
  return fmt::format("The limit is passed {}.", fmt::join(parts, "; "));
}

io::Words band_advice(const jobs::LimitFindings& limit, const StudySettings& settings) {
  const auto [inputs, emulator, grid] = limit.band;
  const Index all = inputs + emulator + grid;
  if (all == 0) return {};
  const auto share = [&](Index part) {
    return fmt::format("{:.0f}%", 100 * static_cast<double>(part) / static_cast<double>(all));
  };
  const std::optional<GridError>& grid_error = limit.result.grid_error;
  io::Words sentences{fmt::format(
      "Of the {} sites between surely and surely not, {} are due to the inputs{} {} to the emulator{}.", all,
      share(inputs), grid_error ? "," : " and", share(emulator),
      grid_error ? fmt::format(" and {} to the grid", share(grid)) : "")};
  if (grid_error && 10 * grid >= all)
    sentences.push_back(finer_grid_advice(limit.result.grid, grid_error->observed_order));
  if (limit.result.area_is_unrelated) return sentences;
  const bool is_mixed = settings.fine_runs < settings.runs;
  sentences.push_back(
      10 * emulator >= all
          ? fmt::format("{} would narrow the emulator's part.",
                        is_mixed ? "“fine_runs: all”" : fmt::format("About {} runs", 2 * settings.runs))
          : "More runs would hardly narrow this band.");
  const std::vector<Sensitivity>& indices = limit.result.sensitivities;
  if (4 * inputs >= all && limit.result.sensitivity_note.empty()) {
    sentences.push_back(fmt::format("Knowing {} better would narrow the inputs' part most.",
                                    std::ranges::max_element(indices, {}, &Sensitivity::total)->inputs));
  }
  return sentences;
}

}  // namespace brink::results
