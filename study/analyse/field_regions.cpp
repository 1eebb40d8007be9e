#include "study/analyse/field_regions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/device/loops.hpp"
#include "platform/math/parallel_sort.hpp"
#include "study/analyse/field_blocks.hpp"
#include "study/parameter_space.hpp"
#include "uq/simulation/calibration.hpp"

namespace brink::study {
namespace {

/// Streams emulated fields, as signed departures from the centre.
class Draws {
 public:
  Draws(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
        const Execution& execution, bool has_error = true)
      : emulator_(&emulator),
        has_error_(has_error),
        settings_(settings.regions),
        space_(settings.uncertain),
        blas_(&blas),
        execution_(&execution),
        cells_(emulator.deviations().rows),
        blocks_(emulator, settings_.sign(), blas),
        cutoffs_(cutoffs_of(emulator, settings_)) {}

  /// Sets each cell's mean, sd and probability from one set of draws.
  Regions describe_cells() {
    const Buffer<double> cutoffs(blas_->queue(), cutoffs_);
    const Buffer<TallyCells::Value> tallies(blas_->queue(), cells_);
    const auto tally_cells = [&](MatrixView<double> block, Index first_cell, Index /*first_draw*/) {
      reduce_columns(blas_->queue(), block.rows, block.columns,
                     TallyCells{.draws = block,
                                .cutoffs = cutoffs.data() + first_cell,
                                .tallies = tallies.data() + first_cell});
    };
    for_each_block("ranking cells", 0, FieldBlocks::Column::cell, tally_cells);

    Regions regions;
    for (std::vector<double>* const values : {&regions.mean, &regions.sd, &regions.probability})
      values->reserve(cells_);
    const auto count = static_cast<double>(settings_.draws);
    for (const TallyCells::Value& tally : tallies.to_host()) {
      const double departure = tally.sum / count;
      regions.mean.push_back(emulator_->centre()[regions.mean.size()] + settings_.sign() * departure);
      regions.sd.push_back(std::sqrt(std::max(0.0, tally.sum_of_squares / count - square(departure))));
      regions.probability.push_back(tally.passes / count);
    }
    return regions;
  }

  /// Uses a second set of draws: ranks look better than they are on the draws that made them.
  void calibrate(Regions& regions) {
    uq::Calibration calibration(blas_->queue(), regions.score, cutoffs_, settings_.draws);
    for_each_block("calibrating", settings_.draws, FieldBlocks::Column::field,
                   [&](MatrixView<double> block, Index first_cell, Index first_draw) {
                     calibration.add(block, first_cell, first_draw);
                   });
    classify(calibration.tails(settings_.alpha(), {}), settings_, regions);
  }

 private:
  template <class Consume>
  void for_each_block(const char* task, Index skipped_draws, FieldBlocks::Column column,
                      const Consume& consume) const {
    const Random random{.seed = settings_.seed, .use = RandomUse::study_parameters};
    for (Index first = 0; first < settings_.draws; first += FieldBlocks::most_fields) {
      const Table points = space_.sample(std::min(FieldBlocks::most_fields, settings_.draws - first), random,
                                         skipped_draws + first);
      const Matrix<double> weights =
          has_error_ ? emulator_->draw_weights(points, settings_.seed, skipped_draws + first)
                     : emulator_->mean_weights(points);
      Index made = first * cells_;
      blocks_.for_each(weights.view(), column, [&](MatrixView<double> block, Index first_cell) {
        consume(block, first_cell, first);
        made += block.rows * block.columns;
        execution_->report(task, static_cast<double>(made) / static_cast<double>(settings_.draws * cells_));
      });
    }
  }

  const emulator::FieldEmulator* emulator_;
  bool has_error_;
  RegionSettings settings_;
  ParameterSpace space_;
  Blas* blas_;
  const Execution* execution_;
  Index cells_;
  FieldBlocks blocks_;
  std::vector<double> cutoffs_;
};

/// By probability, and then by (mean − limit)/sd, which alone would rank skewed cells badly. Equal cells
/// share a rank.
std::vector<double> rank_cells(const Regions& regions, const RegionSettings& settings) {
  std::vector<std::pair<std::pair<double, double>, std::size_t>> sorted(regions.mean.size());
  for (std::size_t cell = 0; cell < sorted.size(); ++cell) {
    const double excess = settings.sign() * (regions.mean[cell] - settings.threshold);
    const double certain = excess >= 0 ? HUGE_VAL : -HUGE_VAL;
    sorted[cell] = {{regions.probability[cell], regions.sd[cell] > 0 ? excess / regions.sd[cell] : certain},
                    cell};
  }
  parallel_sort(sorted);
  std::vector<double> ranks(sorted.size());
  for (std::size_t n = 0, first = 0; n < sorted.size(); ++n) {
    if (sorted[n].first != sorted[first].first) first = n;
    ranks[sorted[n].second] = static_cast<double>(first);
  }
  return ranks;
}

Regions regions_from(Draws draws, const RegionSettings& settings) {
  Regions regions = draws.describe_cells();
  regions.score = rank_cells(regions, settings);
  draws.calibrate(regions);
  return regions;
}

}  // namespace

std::vector<double> cutoffs_of(const emulator::FieldEmulator& emulator, const RegionSettings& settings) {
  std::vector<double> cutoffs = emulator.centre();
  for (double& cutoff : cutoffs) cutoff = settings.sign() * (settings.threshold - cutoff);
  return cutoffs;
}

Regions field_regions(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
                      const Execution& execution) {
  return regions_from({emulator, settings, blas, execution}, settings.regions);
}

Regions field_moments(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
                      const Execution& execution) {
  return Draws(emulator, settings, blas, execution).describe_cells();
}

Index band_of_inputs(const emulator::FieldEmulator& emulator, StudySettings settings, Blas& blas,
                     const Execution& execution) {
  settings.regions.draws =
      std::min(settings.regions.draws, static_cast<Index>(50 / settings.regions.alpha()));
  const Regions regions = regions_from({emulator, settings, blas, execution, false}, settings.regions);
  return std::ranges::count(regions.outer, true) - std::ranges::count(regions.inner, true);
}

}  // namespace brink::study
