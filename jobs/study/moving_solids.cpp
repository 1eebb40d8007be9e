#include "jobs/study/moving_solids.hpp"

#include <fmt/format.h>

#include <set>
#include <string>

#include "geometry/solid_cells.hpp"
#include "jobs/study/members.hpp"
#include "study/parameter_space.hpp"

namespace brink::jobs {
namespace {

constexpr Index trial_values = 9;
constexpr std::size_t fewest_layouts = 5;

std::size_t layout_hash(const Problem& problem) {
  const std::vector<geometry::Owner> owners =
      geometry::owners_of(problem.grid, problem.solids, problem.grid.whole());
  return std::hash<std::u16string>()({owners.begin(), owners.end()});
}

}  // namespace

void warn_of_small_moves(const io::Document& document, const StudyPlan& plan, const Warn& warn) {
  const io::YamlNode* const solids = document.root.find("solids");
  if (solids == nullptr) return;
  const std::set<std::string> in_solids = names_behind(document, *solids);
  const std::vector<UncertainParameter>& uncertain = plan.settings.uncertain;
  const study::ParameterSpace space(uncertain);
  const Table points = space.quantiles(trial_values);
  const auto values_at = [&](Index n) { return space.parameters_at(points.row(n)); };
  MemberCases cases(document, {}, plan);
  const ProblemFamily family = cases.family();
  for (std::size_t d = 0; d < uncertain.size(); ++d) {
    if (!in_solids.contains(uncertain[d].name)) continue;
    std::set<std::size_t> layouts;
    std::vector<double> inputs = values_at(trial_values / 2);
    try {
      for (Index n = 0; n < trial_values && layouts.size() < fewest_layouts; ++n) {
        inputs[d] = values_at(n)[d];
        layouts.insert(layout_hash(family(inputs)));
      }
    } catch (const InputError&) {
      continue;  // a member with such a value reports it, with all its inputs
    }
    if (layouts.size() >= fewest_layouts) continue;
    warn(fmt::format(
        "as {} goes from {:.4g} to {:.4g}, the solids {}; use smaller cells", uncertain[d].name,
        values_at(0)[d], values_at(trial_values - 1)[d],
        layouts.size() == 1
            ? "keep the same cells, so the study may miss its effect"
            : fmt::format("take only {} different sets of cells, so the study finds its effect only roughly",
                          layouts.size())));
  }
}

}  // namespace brink::jobs
