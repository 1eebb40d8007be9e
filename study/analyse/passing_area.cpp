#include "study/analyse/passing_area.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "study/analyse/field_blocks.hpp"
#include "study/analyse/field_regions.hpp"
#include "study/analyse/gas_cells.hpp"
#include "study/analyse/loops.hpp"
#include "study/analyse/sobol_indices.hpp"

namespace brink::study {
namespace {

bool differs_by_rounding(double value, double usual) {
  return std::abs(value - usual) <= 2e-11 * std::abs(usual);
}

/// NaN for a member that failed. Rounding alone does not move a cell across the limit.
std::vector<double> passing_cells(std::span<const std::vector<double>> fields, const RegionSettings& limit) {
  std::vector<double> counts(fields.size(), NAN);
  const auto first =
      std::ranges::find_if(fields, [](const std::vector<double>& field) { return !field.empty(); });
#pragma omp parallel for
  for (std::size_t n = 0; n < fields.size(); ++n) {
    if (fields[n].empty()) continue;
    Index passing = 0;
    for (std::size_t cell = 0; cell < fields[n].size(); ++cell) {
      const double usual = (*first)[cell];
      passing +=
          limit.is_passed_by(differs_by_rounding(fields[n][cell], usual) ? usual : fields[n][cell]) ? 1 : 0;
    }
    counts[n] = static_cast<double>(passing);
  }
  return counts;
}

/// Counts the cells of emulated fields that pass the limit.
class EmulatedArea {
 public:
  EmulatedArea(const emulator::FieldEmulator& emulator, const Sample& training, const RegionSettings& limit,
               Blas& blas, const Execution& execution)
      : emulator_(&emulator),
        queue_(&blas.queue()),
        execution_(&execution),
        blocks_(emulator, limit.sign(), blas),
        cutoffs_(*queue_, steady_cutoffs(emulator, training, limit)) {}

  [[nodiscard]] Response response() const {
    return [this](const Table& points) { return count(emulator_->mean_weights(points)); };
  }

  /// By the emulator's own errors, and by those on the fresh runs.
  [[nodiscard]] Shortfall shortfall(const Sample& fresh, const ParameterSpace& space,
                                    const RegionSettings& limit) const {
    constexpr Index draws = 1024;
    const Table points = space.paired_samples(draws, limit.seed).first;
    const std::vector<double> areas = response()(points);
    const double mean = std::reduce(areas.begin(), areas.end()) / draws;
    const double variance = mean_square_between(areas, std::vector(draws, mean));
    double missed = mean_square_between(areas, count(emulator_->draw_weights(points, limit.seed, 0)));
    double doubt = 0;
    if (!fresh.fields.empty()) {
      const double on_fresh =
          mean_square_between(response()(fresh.points), passing_cells(fresh.fields, limit));
      missed = std::max(missed, on_fresh);
      doubt = 2 * on_fresh * std::sqrt(2 / static_cast<double>(fresh.fields.size()));
    }
    return {missed / variance, (missed + doubt) / variance, emulator_->deviations().columns};
  }

  /// Of a point: a product with all fields, which is ten times as fast as its weights.
  [[nodiscard]] double cost() const {
    const MatrixView<double> fields = emulator_->deviations();
    const bool is_exact = emulator_->largest_part().method() == DesignMethod::exact;
    return (static_cast<double>(fields.rows * fields.columns) +
            (is_exact ? 2 * static_cast<double>(square(fields.columns)) : 3e6)) /
           10;
  }

 private:
  static double mean_square_between(const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (std::size_t n = 0; n < a.size(); ++n) sum += square(a[n] - b[n]);
    return sum / static_cast<double>(a.size());
  }

  /// A cell that differs only by rounding stays as it is in the first run.
  static std::vector<double> steady_cutoffs(const emulator::FieldEmulator& emulator, const Sample& training,
                                            const RegionSettings& limit) {
    std::vector<double> cutoffs = cutoffs_of(emulator, limit);
#pragma omp parallel for
    for (std::size_t cell = 0; cell < cutoffs.size(); ++cell) {
      const double usual = training.fields.front()[cell];
      if (std::ranges::all_of(training.fields,
                              [&](const auto& field) { return differs_by_rounding(field[cell], usual); }))
        cutoffs[cell] = limit.is_passed_by(usual) ? -HUGE_VAL : HUGE_VAL;
    }
    return cutoffs;
  }

  [[nodiscard]] std::vector<double> count(const Matrix<double>& weights) const {
    const Index fields = weights.view().columns;
    const Buffer<double> counts(*queue_, fields);
    for (Index first = 0; first < fields; first += FieldBlocks::most_fields) {
      const MatrixView<double> some =
          weights.view().column_range(first, std::min(FieldBlocks::most_fields, fields - first));
      blocks_.for_each(some, FieldBlocks::Column::field, [&](MatrixView<double> block, Index first_cell) {
        reduce_columns(
            *queue_, block.rows, block.columns,
            CountPassing{
                .fields = block, .cutoffs = cutoffs_.data() + first_cell, .counts = counts.data() + first});
      });
      execution_->report("finding sensitivities",
                         static_cast<double>(first + some.columns) / static_cast<double>(fields));
    }
    return counts.to_host();
  }

  const emulator::FieldEmulator* emulator_;
  Queue* queue_;
  const Execution* execution_;
  FieldBlocks blocks_;
  Buffer<double> cutoffs_;
};

}  // namespace

PassingArea::PassingArea(std::span<const Ensemble> levels, const Design& design, const ParameterSpace& space,
                         const StudySettings& settings)
    : runs_{.members = levels[0].members,
            .points = levels[0].points,
            .design_is_a_sample = levels[0].design_is_a_sample},
      cells_{.own = passing_cells(levels[0].fields, settings.regions)},
      halved_(levels.size() > 2 && !design.is_mixed() ? &levels[1] : nullptr),
      space_(&space),
      settings_(&settings) {
  if (halved_ != nullptr) cells_.coarse = passing_cells(halved_->fields, settings.regions);
  if (!design.is_mixed()) return;
  cells_.coarse.resize(cells_.own.size(), NAN);
  const std::vector<double> coarse = passing_cells(design.runs.fields, settings.regions);
  for (std::size_t row = 0; row < coarse.size(); ++row)
    cells_.coarse[design.coarse_members[row]] = coarse[row];
}

void PassingArea::attribute_to(StudyResult& result, const emulator::FieldEmulator& emulator,
                               const Sample& training, const Sample& fresh, const Compression& compression,
                               Blas& blas, const Execution& execution) const {
  const TestedScalar area(*space_, runs_, cells_.corrected(runs_, *space_), execution);
  Attribution found = attribute(area, cells_.coarse, runs_, *space_, *settings_, execution);
  result.area_explained = area.explained;
  if (!found.note.empty() && !found.is_unrelated) {
    const RegionSettings& limit = settings_->regions;
    const EmulatedArea emulated(emulator, training, limit, blas, execution);
    const Shortfall shortfall = emulated.shortfall(fresh, *space_, limit);
    SobolIndices indices(emulated.response(), emulated.cost(), shortfall, *space_, *settings_);
    if (indices.are_useful() && halved_ != nullptr && space_->can_train_on(halved_->training_points())) {
      Ensemble halved = *halved_;
      GasCells({halved.fields}, limit).keep_gas(halved.fields);
      Design coarse{.runs = take_sample(halved, false)};
      coarse.compress(compression);
      const emulator::FieldEmulator other = coarse.emulator(*space_, blas);
      indices.allow_for_grid(EmulatedArea(other, coarse.runs, limit, blas, execution).response());
    }
    if (indices.are_useful()) {
      found = {.indices = indices.found()};
      result.area_explained = fresh.fields.empty() ? NAN : 1 - shortfall.unexplained;
    } else if (area.variance == 0 && !std::isnan(shortfall.unexplained)) {
      found.note = "varies in no member, so more runs are needed to say which input could change it";
    }
  }
  result.sensitivities = std::move(found.indices);
  result.area_is_unrelated = found.is_unrelated;
  if (!found.note.empty()) result.sensitivity_note = "the area past the limit " + found.note;
  if (found.is_unrelated) result.warnings.push_back({result.sensitivity_note});
}

}  // namespace brink::study
