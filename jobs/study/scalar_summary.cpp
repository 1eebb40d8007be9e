#include "jobs/study/scalar_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/names.hpp"
#include "study/analyse/scalars.hpp"

namespace brink::jobs {
namespace {

/// NaN for a member that has none.
std::vector<double> entry_of(const study::Ensemble& numbers, Index entry) {
  std::vector<double> values;
  values.reserve(numbers.fields.size());
  for (const std::vector<double>& own : numbers.fields)
    values.push_back(!own.empty() && std::isfinite(own[entry]) ? own[entry] : NAN);
  return values;
}

/// Leaving such a member out could hide the very runs that pass a limit. But a table may lack the number in
/// all of its validation runs.
const Member* member_without(const std::vector<double>& values, const std::vector<Member>& members) {
  const bool is_validated = std::ranges::any_of(
      members, [&](const Member& member) { return member.validates && !std::isnan(values[member.number]); });
  const auto found = std::ranges::find_if(members, [&](const Member& member) {
    return member.failure.empty() && std::isnan(values[member.number]) && (is_validated || !member.validates);
  });
  return found == members.end() ? nullptr : &*found;
}

Tree to_tree(const study::ScalarDistribution& found, const Scalar& scalar, std::optional<double> frequency) {
  Tree summary{{"mean", found.mean},
               {"sd", found.sd},
               {"explained", number_or_null(found.explained)},
               {"source", found.is_emulated ? "emulator" : "members"}};
  for (std::size_t n = 0; n < found.quantiles.size(); ++n) {
    const std::string p = fmt::format("{}", study::scalar_probabilities[n]);
    summary["quantiles"][p] = found.quantiles[n].value;
    summary["quantile_ranges"][p] =
        Tree::list({number_or_null(found.quantiles[n].low), number_or_null(found.quantiles[n].high)});
  }
  if (scalar.limit) {
    summary["limit"] = {{"side", io::name_of(side_names, scalar.limit->side)},
                        {"value", scalar.limit->threshold},
                        {"chance", found.chance.value}};
    summary["limit"].merge(range_summary(found.chance.value, found.chance.low, found.chance.high, frequency));
  }
  const std::string& note = found.attribution.note;
  summary["sobol"] = note.empty() ? sobol_summary(found.attribution) : Tree();
  summary["sobol_note"] = note.empty() ? "" : scalar.name + ' ' + note;
  return summary;
}

}  // namespace

Tree scalar_summary(const Collected& collected, Index entry, Session& session) {
  const StudySettings& settings = collected.plan.settings;
  const Scalar& scalar = collected.plan.scalars[entry];
  const std::vector<study::Level>& levels = collected.members.levels;
  const study::Ensemble& numbers = levels.front().numbers;
  const study::ScalarQuestion question{
      .values = {.own = entry_of(numbers, entry),
                 .coarse = levels.size() > 1 ? entry_of(levels[1].numbers, entry) : std::vector<double>()},
      .range = collected.scalar_ranges.empty() ? std::nullopt : collected.scalar_ranges[entry],
      .limit = scalar.limit};
  const study::ParameterSpace space(settings);
  if (!space.can_train_on(numbers.training_points())) {
    session.warn(fmt::format("{} has no distribution, because {}{}", scalar.name,
                             std::ranges::max(numbers.members, {}, &Member::failure).failure,
                             numbers.is_mixed() ? "; set fine_runs to all" : ""));
    return {};
  }
  if (const Member* const member =
          member_without(question.values.corrected(numbers, space), numbers.members)) {
    session.warn(fmt::format("{} has no distribution, because {} has no value for it", scalar.name,
                             study::describe(*member, settings)));
    return {};
  }
  if (settings.grid_error && !question.range &&
      std::ranges::all_of(question.values.coarse, [](double value) { return std::isnan(value); })) {
    session.warn(
        fmt::format("the ranges of {} leave out the grid's error, because it has no value on cells twice "
                    "as large",
                    scalar.name),
        Severity::grave);
  }
  study::ScalarDistribution found;
  session.ranks().together(
      [&] { found = study::distribution_of(question, numbers, settings, session.execution()); });
  if (std::isnan(found.explained) && found.sd > 0)
    session.warn(fmt::format("no validation run has {}, so its figures are untested", scalar.name));
  if (found.attribution.is_unrelated) session.warn(scalar.name + ' ' + found.attribution.note);
  return to_tree(found, scalar, collected.plan.frequency);
}

Tree sobol_summary(const study::Attribution& attribution) {
  const auto shown = [&](double value) { return attribution.note.empty() ? Tree(value) : Tree(); };
  Tree all;
  for (const Sensitivity& own : attribution.indices) {
    all[own.inputs] = {{"first", shown(own.first)},
                       {"total", shown(own.total)},
                       {"first_error", shown(own.first_error)},
                       {"total_error", shown(own.total_error)}};
  }
  return all;
}

Tree range_summary(double chance, double low, double high, std::optional<double> frequency) {
  Tree summary{{"low", low}, {"high", high}};
  if (frequency) summary.merge({{"frequency", *frequency * chance}, {"frequency_high", *frequency * high}});
  return summary;
}

Tree number_or_null(double value) {
  return std::isfinite(value) ? Tree(value) : Tree();
}

}  // namespace brink::jobs
