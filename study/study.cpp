#include "brink/study.hpp"

#include <algorithm>
#include <utility>

#include "platform/device/devices.hpp"
#include "platform/require.hpp"
#include "platform/stopwatch.hpp"
#include "study/analyse/analysis.hpp"
#include "study/collect/solver_members.hpp"
#include "study/inputs/parameter_space.hpp"
#include "uq/simulation/calibration.hpp"

namespace brink {

void validate(const StudySettings& settings) {
  require(!settings.uncertain.empty(), "a study needs at least one uncertain parameter");
  for (const UncertainParameter& parameter : settings.uncertain) validate(parameter.distribution);
  require(settings.uncertain.size() <= 100, "a study takes at most 100 uncertain parameters");
  const study::ParameterSpace space(settings);
  const Index combinations = space.choices().combinations();
  require(settings.runs >= combinations * space.fewest_runs_each(),
          "a study of {} parameters{} needs at least {} runs", settings.uncertain.size(),
          combinations > 1 ? fmt::format(" with {} combinations of choices", combinations) : "",
          combinations * space.fewest_runs_each());
  require(settings.validation_runs >= 0, "the number of validation runs must not be negative");
  validate(settings.regions);
  for (Index row = 0; row < settings.predict.rows(); ++row) {
    require(settings.predict.columns() == std::ssize(settings.uncertain),
            "a prediction needs a value for each uncertain parameter");
    require(std::ranges::all_of(space.point_of(settings.predict.row(row)),
                                [](double coordinate) { return std::abs(coordinate) < 1e9; }),
            "prediction {} has a value that its parameter cannot take", row);
  }
}

double memory_needed(const Problem& problem, const StudySettings& settings) {
  constexpr Index of_results = 24;
  constexpr Index of_a_prediction = 24;  // most are for its table
  constexpr Index most_fitted = 256;
  const Index runs = settings.runs;
  // The members, and two emulators' centred copies of the design's. The fit gathers some of a large design.
  Index count = 3 * runs + settings.validation_runs + (runs > most_fitted ? most_fitted : 0) + of_results +
                of_a_prediction * settings.predict.rows();
  // The two ends of each member's band, the coarser members, and a few more for the observed order.
  if (settings.grid_error) count += 2 * runs + (runs >> problem.grid.dimensions) + 8;
  const auto fields = static_cast<double>(count);
  return memory_needed(problem) + fields * static_cast<double>(problem.grid.size()) * sizeof(double) +
         uq::Calibration::bytes(settings.regions.draws);
}

void require_room(const Problem& problem, const StudySettings& settings, const Communicator& ranks) {
  require_share_of_memory(Device::cpu, memory_needed(problem, settings), ranks.node_size(), "this study",
                          "use fewer runs, cells or draws");
}

StudyResult run_study(const ProblemFamily& family, const StudySettings& settings, MemberStore& store,
                      const Execution& execution) {
  validate(settings);
  require_memory(Device::cpu, uq::Calibration::bytes(settings.regions.draws), "this study", "use fewer draws",
                 execution.ranks);
  const Stopwatch stopwatch;
  study::NoStore nowhere;
  std::vector<study::Harvest> harvests(settings.grid_error ? 3 : 1);
  for (int halvings = 0; halvings < std::ssize(harvests); ++halvings)
    harvests[halvings] = {settings.quantity, halvings, halvings == 0 ? &store : &nowhere,
                          study::plan_ensemble(settings, halvings)};
  study::collect_from_solver(family, settings, harvests, {}, execution);
  const double member_seconds = stopwatch.seconds();
  std::optional<study::CoarserEnsembles> coarser;
  if (settings.grid_error) {
    coarser = {std::move(harvests[1].ensemble), std::move(harvests[2].ensemble)};
    const auto& members = harvests[0].ensemble.members;
    if (const auto sound = std::ranges::find(members, "", &Member::failure); sound != members.end()) {
      const solver::LoadRange range = solver::usual_range(family(sound->parameters), settings.quantity);
      coarser->at_range_end = [range](Index /*member*/, std::span<const double> field, bool is_high) {
        return study::at_range_end(field, range, is_high);
      };
    }
  }
  StudyResult result = study::analyse(std::move(harvests[0].ensemble), settings, execution, coarser);
  result.member_seconds = member_seconds;
  return result;
}

}  // namespace brink
