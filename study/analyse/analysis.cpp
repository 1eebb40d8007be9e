#include "study/analyse/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "brink/errors.hpp"
#include "platform/grave_warning.hpp"
#include "platform/stopwatch.hpp"
#include "study/analyse/converged_regions.hpp"
#include "study/analyse/field_regions.hpp"
#include "study/analyse/sensitivity.hpp"
#include "study/analyse/validation.hpp"
#include "study/parameter_space.hpp"

namespace brink::study {
namespace {

/// Moves the fields of one role out of the ensemble.
Sample take_sample(Ensemble& ensemble, bool validates) {
  Sample sample{.points = {.names = ensemble.points.names}};
  for (Index i = 0; i < std::ssize(ensemble.members); ++i) {
    const Member& member = ensemble.members[i];
    if (member.validates != validates || !member.failure.empty()) continue;
    std::ranges::copy(ensemble.points.row(i), std::back_inserter(sample.points.values));
    sample.fields.push_back(std::move(ensemble.fields[i]));
  }
  return sample;
}

/// Empty if no member blew up.
std::string describe_failures(const std::vector<Member>& members, const StudySettings& settings) {
  const auto failed = [](const Member& member) { return !member.failure.empty(); };
  const auto first = std::ranges::find_if(members, failed);
  if (first == members.end()) return {};
  return fmt::format("{} of {} members blew up. In the first, {}, {}", std::ranges::count_if(members, failed),
                     members.size(), describe(*first, settings), first->failure);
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
    warn_gravely(
        result,
        fmt::format("the {} region cannot be trusted: it held in {:.0f}% of {} validation runs, "
                    "significantly short of {:g}%. Raise validation_runs to rule out chance, and then runs",
                    name, 100 * coverage.share, validation.runs, 100 * (1 - settings.alpha())));
  }
}

/// Ten runs for each parameter is the usual least for a Gaussian process (Loeppky, Sacks and Welch 2009).
void warn_of_few_members(StudyResult& result, Index members, const StudySettings& settings) {
  const Index enough = 10 * std::ssize(settings.uncertain);
  if (members >= enough) return;
  warn_gravely(
      result,
      fmt::format("the regions cannot be trusted: {} members are too few for this many uncertain inputs; use "
                  "at least {} runs",
                  members, enough));
}

void warn_of_early_ends(StudyResult& result, const StudySettings& settings) {
  const std::vector<Member>& members = result.members;
  const auto stopped = [](const Member& member) { return member.stopped_at.has_value(); };
  if (const auto first = std::ranges::find_if(members, stopped); first != members.end()) {
    warn_gravely(
        result,
        fmt::format("the regions are of an unfinished flow: max_steps stopped {} of {} members before the "
                    "end, {} at time {:.6g}",
                    std::ranges::count_if(members, stopped), members.size(), describe(*first, settings),
                    first->stopped_at.value_or(0)));
  }
  const double limit = settings.regions.threshold;
  const auto rising = std::ranges::count_if(
      members, [&](const Member& member) { return member.rose_from < limit && limit <= member.rose_to; });
  if (rising == 0) return;
  warn_gravely(result, fmt::format("loads could still rise past the limit at the end of {} of {} members, so "
                                   "the regions say nothing of later times; raise time.end",
                                   rising, members.size()));
}

void warn_if_all_are_alike(StudyResult& result, const Sample& training) {
  if (std::ranges::adjacent_find(training.fields, std::not_equal_to()) != training.fields.end()) return;
  result.warnings.emplace_back(
      "every member gave the same field, so the uncertain parameters change nothing on this grid");
}

void predict(const emulator::FieldEmulator& emulator, const StudySettings& settings, StudyResult& result) {
  const ParameterSpace space(settings.uncertain);
  for (Index row = 0; row < settings.predict.rows(); ++row) {
    const std::vector<double> point = space.point_of(settings.predict.row(row));
    result.predictions.push_back(emulator.predict(point));
    if (std::ranges::any_of(point, [](double coordinate) { return std::abs(coordinate - 0.5) > 0.6; })) {
      result.warnings.push_back(fmt::format("prediction {} lies outside the design, so it is a guess", row));
    }
  }
}

void find_regions_with(const emulator::FieldEmulator& emulator, const Sample& training,
                       const StudySettings& settings, Blas& blas, const Execution& execution,
                       StudyResult& result) {
  result.regions = field_regions(emulator, settings, blas, execution);
  result.band_of_inputs = band_of_inputs(emulator, settings, blas, execution);
  Attribution attribution = attribute_area(emulator, training.fields, settings, blas, execution);
  result.sensitivities = std::move(attribution.indices);
  if (!attribution.note.empty()) result.sensitivity_note = "the area past the limit " + attribution.note;
}

void emulate_and_validate(Sample training, const Sample& fresh, const Compression& compression,
                          const StudySettings& settings, Blas& blas, const Execution& execution,
                          StudyResult& result) {
  const emulator::FieldEmulator emulator(training.points, training.fields, blas);
  result.interval_factor = emulator.interval_factor();
  result.method = emulator.method();
  if (compression.acts()) {
#pragma omp parallel for
    for (std::vector<double>& field : training.fields) field = compression(std::move(field));
    find_regions_with({training.points, training.fields, blas}, training, settings, blas, execution, result);
    Regions moments = field_moments(emulator, settings, blas, execution);
    result.regions.mean = std::move(moments.mean);
    result.regions.sd = std::move(moments.sd);
  } else {
    find_regions_with(emulator, training, settings, blas, execution, result);
  }
  result.validation = validate_regions(fresh, emulator, result.regions, settings.regions, blas);
  warn_of_short_coverage(result, settings.regions);
  predict(emulator, settings, result);
}

}  // namespace

StudyResult analyse(Ensemble ensemble, const StudySettings& settings, const Execution& execution,
                    const std::optional<CoarserEnsembles>& coarser) {
  const Stopwatch stopwatch;
  const GasCells gas_cells(ensemble, settings.regions);
  const Compression compression = Compression::of(ensemble, settings.regions.threshold);
  std::optional<ConvergedRegions> converged;
  if (coarser) converged.emplace(ensemble, *coarser, settings, compression);
  gas_cells.keep_gas(ensemble.fields);
  Sample training = take_sample(ensemble, false);
  const Sample fresh = take_sample(ensemble, true);
  const std::string failures = describe_failures(ensemble.members, settings);
  if (training.points.rows() < fewest_runs(settings)) throw NumericalError(failures);

  StudyResult result{.grid = ensemble.grid, .members = std::move(ensemble.members)};
  if (!failures.empty()) warn_gravely(result, "the regions are biased, because " + failures);
  warn_of_few_members(result, training.points.rows(), settings);
  warn_of_early_ends(result, settings);
  warn_if_all_are_alike(result, training);
  // Each rank does all of this, and sends nothing.
  execution.ranks.together([&] {
    const auto queue = make_queue(execution.device);
    const auto blas = make_blas(*queue);
    emulate_and_validate(std::move(training), fresh, compression, settings, *blas, execution, result);
    gas_cells.restore(result);
    if (converged) converged->add_to(result, gas_cells, *blas, execution);
  });
  result.region_seconds = stopwatch.seconds();
  return result;
}

}  // namespace brink::study
