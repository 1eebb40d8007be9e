#include "results/study/study_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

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
      "About {} cells would halve the grid's part{}, at {:.0f} times the cost.", fmt::join(cells, " × "),
      std::isnan(observed_order) ? "" : fmt::format(" (its observed order is {:.1f})", observed_order),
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

/// An emulator's far tails are not to be trusted.
std::string chance_in_words(const Tree& chance) {
  if (chance.number() < 0.01) return "under 1%";
  return chance.number() > 0.99 ? "over 99%" : fmt::format("{:.0f}%", 100 * chance.number());
}

}  // namespace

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

std::vector<io::Words> sensitivity_table(const StudySettings& settings, const StudyResult& result) {
  std::vector<io::Words> rows{{"input", "alone", "in total"}};
  for (std::size_t d = 0; d < result.sensitivities.size(); ++d) {
    const Sensitivity& own = result.sensitivities[d];
    rows.push_back({settings.uncertain[d].name,
                    fmt::format("{:.2f} ± {:.2f}", std::max(0.0, own.first), own.first_error),
                    fmt::format("{:.2f} ± {:.2f}", own.total, own.total_error)});
  }
  return rows;
}

std::vector<io::Words> scalar_table(const Tree& scalars) {
  std::vector<io::Words> rows{{"scalar", "mean", "sd", "5%", "median", "95%", "varies most with"}};
  for (const std::string& name : scalars.keys()) {
    io::Words& row = rows.emplace_back(io::Words{name});
    if (const Tree& own = scalars[name]; !own.is_null()) {
      for (const Tree* const value : {&own["mean"], &own["sd"], &own["quantiles"]["0.05"],
                                      &own["quantiles"]["0.5"], &own["quantiles"]["0.95"]})
        row.push_back(fmt::format("{:.5g}", value->number()));
      if (!own["sobol"][0]["total"].is_null()) row.push_back(main_causes(own["sobol"]));
    }
    row.resize(rows.front().size(), "none");
  }
  return rows;
}

io::Words scalar_chances(const jobs::StudyFindings& findings) {
  io::Words sentences;
  for (const std::string& name : findings.scalars.keys()) {
    const Tree& own = findings.scalars[name];
    if (own.is_null() || !own.contains("limit")) continue;
    const Tree& limit = own["limit"];
    sentences.push_back(fmt::format(
        "The chance that {} is at or {} {:g} is {}{}.", name, limit["side"].text(), limit["value"].number(),
        chance_in_words(limit["chance"]), findings.is_of_table ? "" : " on this grid, without its error"));
  }
  return sentences;
}

std::vector<io::Words> chance_table(const jobs::LimitFindings& limit) {
  std::vector<io::Words> rows{{"probe", "chance on this grid"}};
  if (limit.found.converged) rows.front().emplace_back("with the grid's error");
  for (const std::string& name : limit.probe_chances.keys()) {
    const Tree& own = limit.probe_chances[name];
    io::Words& row = rows.emplace_back(io::Words{name, chance_in_words(own["on_grid"])});
    if (!limit.found.converged) continue;
    const std::string least = chance_in_words(own["least"]);
    const std::string most = chance_in_words(own["most"]);
    row.push_back(least == most ? most : fmt::format("{} to {}", least, most));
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
  return fmt::format("{} limit is passed {}.",
                     limit.found.converged ? "Allowing for the grid's error, the" : "The",
                     fmt::join(parts, "; "));
}

io::Words band_advice(const jobs::LimitFindings& limit, const StudySettings& settings) {
  const auto [inputs, emulator, grid] = limit.band;
  const Index all = inputs + emulator + grid;
  if (all == 0) return {};
  const auto share = [&](Index part) {
    return fmt::format("{:.0f}%", 100 * static_cast<double>(part) / static_cast<double>(all));
  };
  const std::optional<GridError>& converged = limit.found.converged;
  io::Words sentences{fmt::format(
      "Of the {} sites between surely and surely not, {} are due to the inputs{} {} to the emulator{}.", all,
      share(inputs), converged ? "," : " and", share(emulator),
      converged ? fmt::format(" and {} to the grid", share(grid)) : "")};
  if (converged && 10 * grid >= all)
    sentences.push_back(finer_grid_advice(limit.result.grid, converged->observed_order));
  sentences.push_back(10 * emulator >= all
                          ? fmt::format("About {} runs would narrow the emulator's part.", 2 * settings.runs)
                          : "More runs would hardly narrow this band.");
  const std::vector<Sensitivity>& indices = limit.result.sensitivities;
  if (4 * inputs >= all && limit.result.sensitivity_note.empty()) {
    const auto first = std::ranges::max_element(indices, {}, &Sensitivity::total) - indices.begin();
    sentences.push_back(
        fmt::format("Knowing {} better would narrow the inputs' part most.", settings.uncertain[first].name));
  }
  return sentences;
}

}  // namespace brink::results
