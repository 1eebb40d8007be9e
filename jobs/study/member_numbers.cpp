#include "jobs/study/member_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/flow/case_warnings.hpp"
#include "jobs/flow/run_summary.hpp"
#include "jobs/flow/site/gauges.hpp"
#include "platform/contains.hpp"

namespace brink::jobs {
namespace {

/// A summary's numbers, in order, under paths such as "probes.gate.impulse".
void flatten_numbers(const Tree& tree, const std::string& path, io::Words& paths,
                     std::vector<double>& numbers) {  // NOLINT(misc-no-recursion)
  if (tree.kind() == Tree::Kind::map) {
    for (const std::string& key : tree.keys())
      flatten_numbers(tree[key], path.empty() ? key : fmt::format("{}.{}", path, key), paths, numbers);
    return;
  }
  if (tree.kind() == Tree::Kind::text) return;
  paths.push_back(path);
  if (tree.kind() == Tree::Kind::boolean) {
    numbers.push_back(tree.boolean() ? 1 : 0);
  } else {
    numbers.push_back(tree.is_null() ? NAN : tree.number());
  }
}

/// A solid that is not enabled bears no load, so that all members have the same numbers in the same order.
Tree member_summary(const Case& site, Simulation& simulation, const study::MemberStart& start,
                    const Communicator& ranks) {
  Tree summary = flow_summary(site, simulation, {start.time, start.totals}, simulation.gauges(), ranks);
  Tree solids = Tree::map();
  for (const std::string& name : site.layout.listed) {
    solids[name] = summary_of_no_solid();
    if (summary["solids"].contains(name)) solids[name].merge(summary["solids"][name]);
  }
  summary["solids"] = std::move(solids);
  return summary;
}

/// The keys, beside a number's own, that hold the ends of its range. None if the coarser grid must show its
/// error.
io::Words keys_of_range(const std::string& source, const Problem& problem) {
  const std::string key = source.substr(source.rfind('.') + 1);
  const bool is_about_the_run = !(source.starts_with("probes.") || source.starts_with("solids.") ||
                                  source.starts_with("totals.") || source.starts_with("minima."));
  if (is_about_the_run || key == "cells" || key == "may_rise" || key.ends_with("_low") ||
      key.ends_with("_high"))
    return {key, key};
  if (problem.bursts.empty()) return {};  // the ranges are calibrated on bursts
  if (key == "peak_overpressure") return {"peak_low", "peak_high"};
  if (key == "impulse") return {"impulse_low", "impulse_high"};
  return key == "peak_force" ? io::Words{"force_low", "force_high"} : io::Words{};
}

/// The usual ratio of one number to another, in which the members with the larger loads count more.
double ratio_among(const study::Ensemble& numbers, Index end, Index value) {
  double products = 0;
  double squares = 0;
  for (const std::vector<double>& own : numbers.fields) {
    if (own.empty()) continue;
    products += own.at(end) * own.at(value);
    squares += own.at(value) * own.at(value);
  }
  return products > 0 ? products / squares : 1;
}

}  // namespace

std::vector<double> numbers_of(const Case& site, Simulation& simulation, const study::MemberStart& start,
                               const Communicator& ranks) {
  io::Words paths;
  std::vector<double> numbers;
  flatten_numbers(member_summary(site, simulation, start, ranks), "", paths, numbers);
  return numbers;
}

ScalarPlaces::ScalarPlaces(io::JobReader& job, const Collected& collected, Simulation& start,
                           const Communicator& ranks) {
  if (collected.plan.scalars.empty()) return;
  io::Words paths;
  std::vector<double> numbers;
  flatten_numbers(member_summary(collected.site, start, {}, ranks), "", paths, numbers);
  for (const Scalar& scalar : collected.plan.scalars) {
    if (!contains(paths, scalar.source))
      job["study"]["scalars"][scalar.name].fail(fmt::format(
          "a run's summary has no number '{}'; {}", scalar.source, io::suggest(scalar.source, paths)));
    const std::string owner = scalar.source.substr(0, scalar.source.rfind('.') + 1);
    const auto place_of = [&](const std::string& path) -> Index {
      return std::ranges::find(paths, path) - paths.begin();
    };
    Place& place = places_.emplace_back(Place{.value = place_of(scalar.source)});
    if (contains(paths, owner + "may_rise") && collected.site.has_loads() &&
        !scalar.source.ends_with(".cells"))
      place.may_rise = place_of(owner + "may_rise");
    if (const io::Words keys = keys_of_range(scalar.source, collected.site.problem); !keys.empty())
      place.ends = {place_of(owner + keys[0]), place_of(owner + keys[1])};
  }
}

void ScalarPlaces::pick(Collected& collected, Session& session) const {
  const study::Ensemble& all = collected.own().numbers;
  for (std::size_t n = 0; n < places_.size(); ++n) {
    const Place& place = places_[n];
    std::optional<solver::LoadRange>& range = collected.scalar_ranges.emplace_back();
    if (place.ends && collected.plan.settings.grid_error)
      range = {ratio_among(all, place.ends->front(), place.value),
               ratio_among(all, place.ends->back(), place.value)};
    const auto rising = std::ranges::count_if(all.members, [&](const Member& member) {
      const std::vector<double>& numbers =
          collected.members.levels[member.is_coarse ? 1 : 0].numbers.fields[member.number];
      return place.may_rise && !numbers.empty() && numbers.at(place.may_rise.value_or(0)) > 0;
    });
    if (rising == 0) continue;
    session.warn(
        fmt::format("{} could still rise at the end of {} of {} members; {}", collected.plan.scalars[n].name,
                    rising, all.members.size(), later_end_advice(collected.site.problem)),
        Severity::grave);
  }
  for (study::Level& level : collected.members.levels) {
    for (std::vector<double>& numbers : level.numbers.fields) {
      std::vector<double> chosen;
      for (std::size_t n = 0; n < places_.size() && !numbers.empty(); ++n)
        chosen.push_back(numbers.at(places_[n].value));
      numbers = std::move(chosen);
    }
  }
}

}  // namespace brink::jobs
