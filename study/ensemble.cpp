#include "study/ensemble.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/inputs/parameter_space.hpp"

namespace brink::study {

Table Ensemble::training_points() const {
  std::vector<Index> rows;
  for (const Member& member : members) {
    if (!member.validates && member.failure.empty()) rows.push_back(member.number);
  }
  return points.select_rows(rows);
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

double failed_share(const std::vector<Member>& members) {
  return 1 - static_cast<double>(std::ranges::count(members, "", &Member::failure)) /
                 static_cast<double>(members.size());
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
