#include "jobs/study/moving_solids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>

#include "geometry/solid_cells.hpp"
#include "jobs/study/members.hpp"
#include "study/parameter_space.hpp"

namespace brink::jobs {
namespace {

constexpr Index trial_values = 9;
constexpr std::size_t fewest_layouts = 5;

/// Evenly spaced in probability, from about its 5% point to its 95% point.
std::vector<double> values_across(const UncertainParameter& parameter) {
  constexpr Index each = 64;
  const study::ParameterSpace space({parameter});
  std::vector<double> points = space.paired_samples(each * trial_values, 1).first.values;
  std::ranges::sort(points);
  std::vector<double> values(trial_values);
  for (Index n = 0; n < trial_values; ++n)
    values[n] = space.parameters_at({&points[n * each + each / 2], 1}).front();
  return values;
}

std::size_t layout_hash(const Problem& problem) {
  const std::vector<geometry::Owner> owners =
      geometry::owners_of(problem.grid, problem.solids, problem.grid.whole());
  return std::hash<std::u16string>()({owners.begin(), owners.end()});
}

}  // namespace

void warn_of_small_moves(const io::Document& document, const StudyPlan& plan, const Warn& warn) {
  const std::set<std::string> in_solids = names_in_block(document, "solids");
  const std::vector<UncertainParameter>& uncertain = plan.settings.uncertain;
  std::vector<double> medians(uncertain.size());
  std::ranges::transform(uncertain, medians.begin(),
                         [](const auto& one) { return values_across(one)[trial_values / 2]; });
  MemberCases cases(document, {}, plan);
  const ProblemFamily family = cases.family();
  for (std::size_t d = 0; d < uncertain.size(); ++d) {
    if (!in_solids.contains(uncertain[d].name)) continue;
    const std::vector<double> values = values_across(uncertain[d]);
    std::set<std::size_t> layouts;
    std::vector<double> inputs = medians;
    try {
      for (Index n = 0; n < trial_values && layouts.size() < fewest_layouts; ++n) {
        inputs[d] = values[n];
        layouts.insert(layout_hash(family(inputs)));
      }
    } catch (const InputError&) {
      continue;  // a member with such a value reports it, with all its inputs
    }
    if (layouts.size() >= fewest_layouts) continue;
    warn(fmt::format(
        "as {} goes from {:.4g} to {:.4g}, the solids {}; use smaller cells", uncertain[d].name,
        values.front(), values.back(),
        layouts.size() == 1
            ? "keep the same cells, so the study may miss its effect"
            : fmt::format("take only {} different sets of cells, so the study finds its effect only roughly",
                          layouts.size())));
  }
}

}  // namespace brink::jobs
