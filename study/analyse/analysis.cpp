#include "study/analyse/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "platform/grave_warning.hpp"
#include "platform/stopwatch.hpp"
#include "study/analyse/cell_chances.hpp"
#include "study/analyse/converged_regions.hpp"
#include "study/analyse/field_regions.hpp"
#include "study/analyse/member_checks.hpp"
#include "study/analyse/passing_area.hpp"
#include "study/analyse/validation.hpp"
#include "study/inputs/parameter_space.hpp"

namespace brink::study {
namespace {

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

void warn_of_rising_loads(StudyResult& result, const StudySettings& settings) {
  const std::vector<Member>& members = result.members;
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

void predict(const emulator::FieldEmulator& emulator, const ParameterSpace& space,
             const StudySettings& settings, StudyResult& result) {
  for (Index row = 0; row < settings.predict.rows(); ++row) {
    const std::vector<double> point = space.point_of(settings.predict.row(row));
    result.predictions.push_back(emulator.predict(point));
    if (std::ranges::any_of(space.smooth_columns(),
                            [&](Index d) { return std::abs(point[d] - 0.5) > 0.6; })) {
      result.warnings.push_back(fmt::format("prediction {} lies outside the design, so it is a guess", row));
    }
  }
}

/// Returns the emulator's chances in the cells.
std::vector<Estimate> emulate_and_validate(Sample training, const Sample& fresh,
                                           const Compression& compression, const PassingArea& area,
                                           const ParameterSpace& space, const StudySettings& settings,
                                           Blas& blas, const Execution& execution, StudyResult& result) {
  const emulator::FieldEmulator::Settings by_choice{.label_columns = space.choices().columns()};
  const emulator::FieldEmulator emulator(training.points, training.fields, blas, by_choice);
  result.interval_factor = emulator.largest_part().interval_factor();
  result.method = emulator.largest_part().method();
  std::optional<emulator::FieldEmulator> compressed;
  if (compression.acts()) {
#pragma omp parallel for
    for (std::vector<double>& field : training.fields) field = compression(std::move(field));
    compressed.emplace(training.points, training.fields, blas, by_choice);
  }
  const emulator::FieldEmulator& deciding = compressed ? *compressed : emulator;
  FieldRegions found =
      field_regions(deciding, worst_errors(deciding, training.points, fresh, compression, space, blas),
                    settings, blas, execution);
  result.regions = std::move(found.regions);
  result.band_of_inputs = band_of_inputs(deciding, settings, blas, execution);
  if (compressed) {
    Regions moments = field_moments(emulator, settings, blas, execution);
    result.regions.mean = std::move(moments.mean);
    result.regions.sd = std::move(moments.sd);
  }
  result.validation = validate_regions(fresh, emulator, result.regions, settings.regions);
  warn_of_short_coverage(result, settings.regions);
  area.attribute_to(result, deciding, training, fresh, compression, blas, execution);
  predict(emulator, space, settings, result);
  return std::move(found.chances);
}

/// A cell in which some member has no value may be past the limit.
void doubt_unknown_cells(const MemberCounts& counts, Regions& regions) {
  for (std::size_t cell = 0; cell < regions.outer.size(); ++cell) {
    if (!counts.is_unknown(cell) || std::isnan(regions.probability[cell])) continue;
    regions.inner[cell] = false;
    regions.outer[cell] = true;
    regions.confidence[cell] = 0;
  }
}

void set_chances(const std::vector<Estimate>& chances, double failed, StudyResult& result) {
  for (std::size_t cell = 0; cell < chances.size(); ++cell) {
    const Estimate chance = with_failures(chances[cell], failed);
    result.regions.probability[cell] = chance.value;
    result.low_probability.push_back(chance.low);
    result.high_probability.push_back(chance.high);
  }
}

}  // namespace

StudyResult analyse(Ensemble ensemble, const StudySettings& settings, const Execution& execution,
                    const std::optional<CoarserEnsembles>& coarser) {
  const Stopwatch stopwatch;
  StudyResult result{.grid = ensemble.grid, .members = ensemble.members};
  for (const std::string& warning : check_members(ensemble, settings, "the regions"))
    warn_gravely(result, warning);
  warn_of_rising_loads(result, settings);

  const ParameterSpace space(settings);
  const MemberCounts counts(ensemble, space, settings.regions);
  const PassingArea area(ensemble, coarser ? &*coarser : nullptr, space, settings);
  const GasCells gas_cells(ensemble, settings.regions);
  const Compression compression = Compression::of(ensemble, settings.regions.threshold);
  std::optional<ConvergedRegions> converged;
  if (coarser) converged.emplace(ensemble, *coarser, settings, compression);
  gas_cells.keep_gas(ensemble.fields);
  Sample training = take_sample(ensemble, false);
  const Sample fresh = take_sample(ensemble, true);
  warn_if_all_are_alike(result, training);
  // Each rank does all of this, and sends nothing.
  execution.ranks.together([&] {
    const auto queue = make_queue(execution.device);
    const auto blas = make_blas(*queue);
    std::vector<Estimate> chances =
        gas_cells.on_all_cells<Estimate>(emulate_and_validate(std::move(training), fresh, compression, area,
                                                              space, settings, *blas, execution, result),
                                         {NAN, NAN, NAN});
    gas_cells.restore(result);
    counts.reconcile(chances);
    doubt_unknown_cells(counts, result.regions);
    if (converged) converged->add_to(result, chances, gas_cells, *blas, execution);
    set_chances(chances, ensemble.failed_share(space), result);
  });
  result.region_seconds = stopwatch.seconds();
  return result;
}

}  // namespace brink::study
