#include "brink/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "platform/devices.hpp"
#include "platform/require.hpp"
#include "platform/stopwatch.hpp"
#include "study/field_regions.hpp"
#include "study/parameter_space.hpp"
#include "study/sensitivity.hpp"
#include "study/validation.hpp"
#include "uq/calibration.hpp"

namespace brink {
namespace {

Index fewest_runs(const StudySettings& settings) {
  return std::ssize(settings.uncertain) + 3;
}

/// The design's products with one another, twice over, and each draw's extrema.
double memory_on_any_grid(const StudySettings& settings) {
  return 2 * sizeof(double) * square(static_cast<double>(settings.runs)) +
         uq::Calibration::bytes(settings.regions.draws);
}

/// Empty if no member blew up.
std::string describe_failures(const std::vector<Member>& members, const StudySettings& settings) {
  const auto failed = [](const Member& member) { return !member.failure.empty(); };
  const auto first = std::ranges::find_if(members, failed);
  if (first == members.end()) return {};
  return fmt::format("{} of {} members blew up. In the first, {}, {}", std::ranges::count_if(members, failed),
                     members.size(), study::describe(*first, settings), first->failure);
}

void warn_of_short_coverage(StudyResult& result, const RegionSettings& settings) {
  const Validation& validation = result.validation;
  if (validation.runs == 0) {
    result.warnings.emplace_back("there were no validation runs, so the regions' coverage is unchecked");
    return;
  }
  for (const auto& [name, coverage] :
       {std::pair("inner", validation.inner), std::pair("outer", validation.outer)}) {
    if (coverage.upper >= 1 - settings.alpha()) continue;
    result.warnings.push_back(fmt::format(
        "the {} region cannot be trusted: it held in {:.0f}% of {} validation runs, significantly short of "
        "{:g}%; use more runs",
        name, 100 * coverage.share, validation.runs, 100 * (1 - settings.alpha())));
  }
}

/// Ten runs for each parameter is the usual least for a Gaussian process (Loeppky, Sacks and Welch 2009).
void warn_of_few_members(StudyResult& result, Index members, const StudySettings& settings) {
  const Index enough = 10 * std::ssize(settings.uncertain);
  if (members >= enough) return;
  result.warnings.push_back(
      fmt::format("the regions cannot be trusted: {} members are too few for this many uncertain inputs; use "
                  "at least {} runs",
                  members, enough));
}

void predict(const emulator::FieldEmulator& emulator, const StudySettings& settings, StudyResult& result) {
  const study::ParameterSpace space(settings.uncertain);
  for (Index row = 0; row < settings.predict.rows(); ++row) {
    const std::vector<double> point = space.point_of(settings.predict.row(row));
    result.predictions.push_back(emulator.predict(point));
    if (std::ranges::any_of(point, [](double coordinate) { return std::abs(coordinate - 0.5) > 0.6; })) {
      result.warnings.push_back(fmt::format("prediction {} lies outside the design, so it is a guess", row));
    }
  }
}

}  // namespace

void validate(const StudySettings& settings) {
  require(!settings.uncertain.empty(), "a study needs at least one uncertain parameter");
  for (const UncertainParameter& parameter : settings.uncertain) validate(parameter.distribution);
  require(settings.runs >= fewest_runs(settings), "a study of {} parameters needs at least {} runs",
          settings.uncertain.size(), fewest_runs(settings));
  require(settings.validation_runs >= 0, "the number of validation runs must not be negative");
  validate(settings.regions);
  require(settings.uncertain.size() <= 100, "a study takes at most 100 uncertain parameters");
  for (Index row = 0; row < settings.predict.rows(); ++row) {
    require(settings.predict.columns() == std::ssize(settings.uncertain),
            "a prediction needs a value for each uncertain parameter");
    require(std::ranges::all_of(study::ParameterSpace(settings.uncertain).point_of(settings.predict.row(row)),
                                [](double coordinate) { return std::abs(coordinate) < 1e9; }),
            "prediction {} has a value that its parameter cannot take", row);
  }
}

double memory_needed(const Problem& problem, const StudySettings& settings) {
  // The members, the emulator's centred copy of the design's, and that copy on its way to the device.
  const auto fields = static_cast<double>(3 * settings.runs + settings.validation_runs);
  return memory_needed(problem) + fields * static_cast<double>(problem.grid.size()) * sizeof(double) +
         memory_on_any_grid(settings);
}

void require_room(const Problem& problem, const StudySettings& settings, const Communicator& ranks) {
  require_memory(Device::cpu, memory_needed(problem, settings) * ranks.node_size(), "this study",
                 "use fewer runs, cells or draws");
}

StudyResult run_study(const ProblemFamily& family, const StudySettings& settings, MemberStore& store,
                      const Execution& execution) {
  validate(settings);
  require_memory(Device::cpu, memory_on_any_grid(settings), "this study", "use fewer runs or draws",
                 execution.ranks);
  const Stopwatch stopwatch;
  study::Runs runs = study::run_members(family, settings, store, execution);
  const double member_seconds = stopwatch.seconds();
  const std::string failures = describe_failures(runs.members, settings);
  if (runs.training.points.rows() < fewest_runs(settings)) throw NumericalError(failures);

  const auto queue = make_queue(execution.device);
  const auto blas = make_blas(*queue);
  const emulator::FieldEmulator emulator(runs.training.points, runs.training.fields, *blas);
  StudyResult result{.grid = runs.grid,
                     .regions = study::field_regions(emulator, settings, *blas, execution),
                     .members = std::move(runs.members),
                     .interval_factor = emulator.interval_factor(),
                     .member_seconds = member_seconds,
                     .region_seconds = stopwatch.seconds() - member_seconds};
  result.sensitivities = study::sensitivities(emulator, settings, *blas, execution);
  result.validation =
      study::validate_regions(runs.validation, emulator, result.regions, settings.regions, *blas);

  if (!failures.empty()) result.warnings.push_back("the regions are biased, because " + failures);
  warn_of_few_members(result, runs.training.points.rows(), settings);
  warn_of_short_coverage(result, settings.regions);
  predict(emulator, settings, result);
  return result;
}

}  // namespace brink
