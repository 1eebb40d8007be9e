#include "study/analyse/field_regions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/device/loops.hpp"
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
        batch_(fields_at_a_time(cells_, execution.device)),
        fields_(blas.queue(), cells_ * batch_),
        cutoffs_(cutoffs_of(emulator, settings_)) {}

  /// Sets each cell's mean, sd and probability from one set of draws.
  Regions describe_cells() {
    const Buffer<double> cutoffs(blas_->queue(), cutoffs_);
    const Buffer<TallyCells::Value> tallies(blas_->queue(), cells_);
    for_each_batch("ranking cells", 0, [&](MatrixView<double> weights, Index /*first*/) {
      const MatrixView<double> block = room(weights.columns, cells_);
      blas_->gemm(settings_.sign(), weights, Op::transpose, emulator_->deviations(), Op::transpose, 0, block);
      reduce_columns(blas_->queue(), block.rows, block.columns,
                     TallyCells{.draws = block, .cutoffs = cutoffs.data(), .tallies = tallies.data()});
    });

    Regions regions;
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
    for_each_batch("calibrating", settings_.draws, [&](MatrixView<double> weights, Index first) {
      const MatrixView<double> block = room(cells_, weights.columns);
      blas_->gemm(settings_.sign(), emulator_->deviations(), Op::none, weights, Op::none, 0, block);
      calibration.add(block, 0, first);
    });
    classify(calibration.tails(settings_.alpha(), {}), settings_, regions);
  }

 private:
  [[nodiscard]] MatrixView<double> room(Index rows, Index columns) const {
    return {.data = fields_.data(), .rows = rows, .columns = columns, .stride = rows};
  }

  template <class Consume>
  void for_each_batch(const char* task, Index skipped_draws, const Consume& consume) const {
    const Random random{.seed = settings_.seed, .use = RandomUse::study_parameters};
    for (Index first = 0; first < settings_.draws; first += batch_) {
      const Table points =
          space_.sample(std::min(batch_, settings_.draws - first), random, skipped_draws + first);
      const Matrix<double> weights =
          has_error_ ? emulator_->draw_weights(points, settings_.seed, skipped_draws + first)
                     : emulator_->mean_weights(points);
      consume(weights.view(), first);
      execution_->report(task,
                         static_cast<double>(first + points.rows()) / static_cast<double>(settings_.draws));
    }
  }

  const emulator::FieldEmulator* emulator_;
  bool has_error_;
  RegionSettings settings_;
  ParameterSpace space_;
  Blas* blas_;
  const Execution* execution_;
  Index cells_;
  Index batch_;
  Buffer<double> fields_;
  std::vector<double> cutoffs_;
};

/// By probability, and then by (mean − limit)/sd, which alone would rank skewed cells badly. Equal cells
/// share a rank.
std::vector<double> rank_cells(const Regions& regions, const RegionSettings& settings) {
  std::vector<std::pair<double, double>> keys;
  for (std::size_t cell = 0; cell < regions.mean.size(); ++cell) {
    const double excess = settings.sign() * (regions.mean[cell] - settings.threshold);
    const double certain = excess >= 0 ? HUGE_VAL : -HUGE_VAL;
    keys.emplace_back(regions.probability[cell], regions.sd[cell] > 0 ? excess / regions.sd[cell] : certain);
  }
  std::vector<std::pair<std::pair<double, double>, std::size_t>> sorted(keys.size());
  for (std::size_t cell = 0; cell < keys.size(); ++cell) sorted[cell] = {keys[cell], cell};
  std::ranges::sort(sorted);
  std::vector<double> ranks(keys.size());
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
  std::vector<double> cutoffs;
  for (const double centre : emulator.centre())
    cutoffs.push_back(settings.sign() * (settings.threshold - centre));
  return cutoffs;
}

Index fields_at_a_time(Index cells, Device device) {
  return std::clamp<Index>((Index{1} << (device == Device::gpu ? 27 : 24)) / cells, 1, 2048);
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
