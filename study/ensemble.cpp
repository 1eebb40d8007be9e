#include "study/ensemble.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/estimate.hpp"
#include "study/inputs/member_weights.hpp"

namespace brink::study {

Table Ensemble::training_points() const {
  std::vector<Index> rows;
  for (const Member& member : members) {
    if (!member.validates && member.failure.empty()) rows.push_back(member.number);
  }
  return points.select_rows(rows);
}

std::vector<double> Ensemble::weights_of(std::span<const Index> numbers, const ParameterSpace& space) const {
  const auto is_only_a_design = [&](Index number) {
    return !design_is_a_sample && !members[number].validates;
  };
  return member_weights(space, points.select_rows(numbers), std::ranges::count_if(numbers, is_only_a_design));
}

double Ensemble::failed_share(const ParameterSpace& space) const {
  if (std::ranges::count(members, "", &Member::failure) == std::ssize(members)) return 0;
  const std::vector<double> weights = member_weights(space, points);
  double share = 0;
  for (const Member& member : members) share += member.failure.empty() ? 0 : weights[member.number];
  return chance_from(share, effective_count(weights)).high;
}

Ensemble plan_ensemble(const StudySettings& settings, int halvings) {
  constexpr Index few = 4;
  const ParameterSpace space(settings);
  Ensemble ensemble{.points = space.design(halvings < 2 ? settings.runs : few, settings.seed)};
  Table& points = ensemble.points;
  const Table fresh = space.sample(halvings == 0 ? settings.validation_runs : 0,
                                   {.seed = settings.seed, .use = RandomUse::study_validation});
  points.values.insert(points.values.end(), fresh.values.begin(), fresh.values.end());
  for (Index i = 0; i < points.rows(); ++i) {
    ensemble.members.push_back(
        {.number = i, .validates = i >= settings.runs, .parameters = space.parameters_at(points.row(i))});
  }
  ensemble.fields.resize(points.rows());
  return ensemble;
}

std::vector<double> at_range_end(std::span<const double> field, const solver::LoadRange& range,
                                 bool is_high) {
  std::vector<double> values(field.begin(), field.end());
  for (double& value : values) value *= is_high ? range.high : range.low;
  return values;
}

std::string describe(const Member& member, const StudySettings& settings) {
  std::string values;
  for (std::size_t d = 0; d < member.parameters.size(); ++d) {
    values +=
        fmt::format("{}{} = {:.6g}", d == 0 ? "" : ", ", settings.uncertain[d].name, member.parameters[d]);
  }
  return fmt::format("member {} ({})", member.number, values);
}

}  // namespace brink::study
