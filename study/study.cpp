#include "brink/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "platform/require.hpp"
#include "study/field_regions.hpp"
#include "study/validation.hpp"

namespace brink {
namespace {

Index fewest_runs(const StudySettings& settings) {
  return std::ssize(settings.uncertain) + 3;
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

}  // namespace

void validate(const StudySettings& settings) {
  require(!settings.uncertain.empty(), "a study needs at least one uncertain parameter");
  for (const UncertainParameter& parameter : settings.uncertain) validate(parameter.distribution);
  require(settings.runs >= fewest_runs(settings), "a study of {} parameters needs at least {} runs",
          settings.uncertain.size(), fewest_runs(settings));
  require(settings.validation_runs >= 0, "the number of validation runs must not be negative");
  validate(settings.regions);
}

double memory_needed(const Problem& problem, const StudySettings& settings) {
  // The members, the emulator's centred copy of the design's, and that copy on its way to the device.
  const auto fields = static_cast<double>(3 * settings.runs + settings.validation_runs);
  return memory_needed(problem) + fields * static_cast<double>(problem.grid.size()) * sizeof(double);
}

StudyResult run_study(const ProblemFamily& family, const StudySettings& settings, MemberStore& store,
                      const Execution& execution) {
  validate(settings);
  study::Runs runs = study::run_members(family, settings, store, execution);
  const std::string failures = describe_failures(runs.members, settings);
  if (runs.training.points.rows() < fewest_runs(settings)) throw NumericalError(failures);

  const auto queue = make_queue(execution.device);
  const auto blas = make_blas(*queue);
  const emulator::FieldEmulator emulator(runs.training.points, runs.training.fields, *blas);
  StudyResult result{.grid = runs.grid,
                     .regions = study::field_regions(emulator, settings, *blas, execution),
                     .members = std::move(runs.members)};
  result.validation =
      study::validate_regions(runs.validation, emulator, result.regions, settings.regions, *blas);

  if (!failures.empty()) result.warnings.push_back("the regions are biased, because " + failures);
  warn_of_short_coverage(result, settings.regions);
  return result;
}

}  // namespace brink
