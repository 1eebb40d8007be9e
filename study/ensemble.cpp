#include "study/ensemble.hpp"

#include <fmt/format.h>

#include "study/parameter_space.hpp"

namespace brink::study {

Ensemble plan_ensemble(const StudySettings& settings) {
  const ParameterSpace space(settings.uncertain);
  Ensemble ensemble{.points = space.design(settings.runs, settings.seed)};
  Table& points = ensemble.points;
  const Table fresh =
      space.sample(settings.validation_runs, {.seed = settings.seed, .use = RandomUse::study_validation});
  points.values.insert(points.values.end(), fresh.values.begin(), fresh.values.end());
  for (Index i = 0; i < points.rows(); ++i) {
    ensemble.members.push_back(
        {.number = i, .validates = i >= settings.runs, .parameters = space.parameters_at(points.row(i))});
  }
  ensemble.fields.resize(points.rows());
  return ensemble;
}

Index fewest_runs(const StudySettings& settings) {
  return std::ssize(settings.uncertain) + 3;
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
