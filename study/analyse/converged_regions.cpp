#include "study/analyse/converged_regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/contains.hpp"
#include "platform/first_error.hpp"
#include "platform/grave_warning.hpp"
#include "study/analyse/cell_chances.hpp"
#include "study/analyse/field_regions.hpp"
#include "study/analyse/grid_band.hpp"

namespace brink::study {

ConvergedRegions::ConvergedRegions(const Ensemble& ensemble, const CoarserEnsembles& coarser,
                                   const StudySettings& settings, const Compression& compression)
    : settings_(&settings), compression_(compression) {
  const Ensemble& halved = coarser.halved;
  if (halved.grid.size() * 3 > ensemble.grid.size() * 2) {
    failures_ = "the grid has too few cells to be made coarser";
    return;
  }
  const auto first_few_of = [&](const Ensemble& all) {
    Ensemble few{.grid = all.grid};
    for (std::size_t n = 0; n < coarser.quartered.fields.size(); ++n)
      few.fields.push_back(compression(all.fields[n]));
    return few;
  };
  first_few_ = first_few_of(ensemble);
  coarser_few_ = {first_few_of(halved), first_few_of(coarser.quartered)};
  std::vector<Index> sound;
  for (const Member& member : halved.members) {
    if (ensemble.fields[member.number].empty()) continue;
    if (member.failure.empty()) {
      sound.push_back(member.number);
    } else if (failures_.empty()) {
      failures_ =
          fmt::format("on cells twice as large, {} failed: {}", describe(member, settings), member.failure);
    }
  }
  lower_ = upper_ = {.points = ensemble.points.select_rows(sound),
                     .fields = std::vector<std::vector<double>>(sound.size())};
  FirstError error;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t n = 0; n < sound.size(); ++n) {
    error.guard([&] {
      const std::vector<double> field = compression(ensemble.fields[sound[n]]);
      Band band =
          band_around(ensemble.grid, field,
                      excess_over(ensemble.grid, field, halved.grid, compression(halved.fields[sound[n]])));
      for (const bool is_high : {false, true}) {
        if (coarser.at_range_end)
          widen(band, compression(coarser.at_range_end(sound[n], ensemble.fields[sound[n]], is_high)));
      }
      lower_.fields[n] = std::move(band.lower);
      upper_.fields[n] = std::move(band.upper);
    });
  }
  error.rethrow();
}

void ConvergedRegions::add_to(StudyResult& result, std::vector<Estimate>& chances, const GasCells& gas_cells,
                              Blas& blas, const Execution& execution) {
  const ParameterSpace space(*settings_);
  if (!space.can_train_on(lower_.points)) {
    warn_gravely(result, "the regions leave out the grid's error, because " + failures_);
    return;
  }
  if (!failures_.empty()) warn_gravely(result, "the converged regions are biased, because " + failures_);
  const auto regions_of = [&](Sample sample) {
    Ensemble ends{.points = std::move(sample.points), .fields = std::move(sample.fields)};
    const MemberCounts counts(ends, space, settings_->regions);
    gas_cells.keep_gas(ends.fields, compression_);
    const emulator::FieldEmulator emulator(ends.points, ends.fields, blas,
                                           {.label_columns = space.choices().columns()});
    FieldRegions own = field_regions(emulator, worst_errors(emulator, ends.points, {}, {}, space, blas),
                                     *settings_, blas, execution);
    own.chances = gas_cells.on_all_cells<Estimate>(own.chances, {NAN, NAN, NAN});
    counts.reconcile(own.chances);
    return own;
  };
  const bool is_above = settings_->regions.side == Side::above;
  const FieldRegions least = regions_of(std::move(is_above ? lower_ : upper_));
  const FieldRegions most = regions_of(std::move(is_above ? upper_ : lower_));
  GridError found{.inner = gas_cells.on_all_cells(least.regions.inner, false),
                  .outer = gas_cells.on_all_cells(most.regions.outer, false)};
  std::vector<bool> between(found.outer.size());
  for (std::size_t cell = 0; cell < between.size(); ++cell) {
    found.inner[cell] = found.inner[cell] && result.regions.inner[cell];
    found.outer[cell] = found.outer[cell] || result.regions.outer[cell];
    Estimate& chance = chances[cell];
    found.least_probability.push_back(std::min(least.chances[cell].value, chance.value));
    found.most_probability.push_back(std::max(most.chances[cell].value, chance.value));
    chance.low = std::min(least.chances[cell].low, chance.low);
    chance.high = std::max(most.chances[cell].high, chance.high);
    between[cell] = found.outer[cell] && !found.inner[cell];
  }
  const bool has_band = contains(between, true);
  if (!has_band) between.flip();
  found.observed_order = observed_order(first_few_, coarser_few_, between);
  if (has_band && found.observed_order < 0.2) {
    warn_gravely(
        result,
        fmt::format(
            "the converged regions cannot be trusted, and even the outer one may be too small: the flow does "
            "not converge as the cells shrink (its observed order is {:.2f}). Double the cells along each "
            "axis; if this stays, the flow is unstable",
            found.observed_order));
  }
  result.grid_error = std::move(found);
}

}  // namespace brink::study
