#include "study/analyse/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/device/loops.hpp"
#include "study/analyse/field_blocks.hpp"
#include "study/analyse/field_regions.hpp"
#include "study/parameter_space.hpp"

namespace brink::study {
namespace {

std::vector<double> passing_cells(const FieldBlocks& blocks, MatrixView<double> weights,
                                  const Buffer<double>& cutoffs, Queue& queue) {
  const Buffer<double> counts(queue, weights.columns);
  for (Index first = 0; first < weights.columns; first += FieldBlocks::most_fields) {
    const MatrixView<double> some =
        weights.column_range(first, std::min(FieldBlocks::most_fields, weights.columns - first));
    blocks.for_each(some, FieldBlocks::Column::field, [&](MatrixView<double> block, Index first_cell) {
      reduce_columns(
          queue, block.rows, block.columns,
          CountPassing{
              .fields = block, .cutoffs = cutoffs.data() + first_cell, .counts = counts.data() + first});
    });
  }
  return counts.to_host();
}

/// Σ terms / Σ variations, and twice its standard error. That takes the points as independent, which
/// overstates it.
std::pair<double, double> ratio_of(const std::vector<double>& terms, const std::vector<double>& variations) {
  const double variation = std::reduce(variations.begin(), variations.end());
  const double ratio = std::reduce(terms.begin(), terms.end()) / variation;
  double scatter = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) scatter += square(terms[i] - ratio * variations[i]);
  return {ratio, 2 * std::sqrt(scatter) / variation};
}

struct Estimate {
  std::vector<Sensitivity> indices;
  double weighty_points = 0;  ///< about how many carry the variance
  double largest_error = 0;
};

template <class Response>
Estimate estimate_with(Index count, const Response& response, const StudySettings& settings,
                       const Execution& execution) {
  const auto [a, b] = ParameterSpace(settings.uncertain).paired_samples(count, settings.seed);
  const std::vector<double> at_a = response(a);
  const std::vector<double> at_b = response(b);
  const double mean = (std::reduce(at_a.begin(), at_a.end()) + std::reduce(at_b.begin(), at_b.end())) /
                      static_cast<double>(2 * count);
  std::vector<double> variations(count);
  for (Index i = 0; i < count; ++i) variations[i] = (square(at_a[i] - mean) + square(at_b[i] - mean)) / 2;
  const double variation = std::reduce(variations.begin(), variations.end());
  Estimate estimate{.indices = std::vector<Sensitivity>(a.columns())};
  if (variation <= static_cast<double>(count) * square(1e-11 * mean)) return estimate;
  estimate.weighty_points =
      square(variation) / std::inner_product(variations.begin(), variations.end(), variations.begin(), 0.0);

  for (Index d = 0; d < a.columns(); ++d) {
    Table mixed = a;
    for (Index i = 0; i < count; ++i) mixed.at(i, d) = b.at(i, d);
    std::vector<double> alone = response(mixed);
    std::vector<double> in_total(count);
    for (Index i = 0; i < count; ++i) {
      in_total[i] = square(alone[i] - at_a[i]) / 2;
      alone[i] = (at_b[i] - mean) * (alone[i] - at_a[i]);
    }
    Sensitivity& own = estimate.indices[d];
    std::tie(own.first, own.first_error) = ratio_of(alone, variations);
    std::tie(own.total, own.total_error) = ratio_of(in_total, variations);
    estimate.largest_error = std::max({estimate.largest_error, own.first_error, own.total_error});
    execution.report("finding sensitivities", static_cast<double>(d + 1) / static_cast<double>(a.columns()));
  }
  return estimate;
}

}  // namespace

Attribution attribute(const std::function<std::vector<double>(const Table& points)>& response,
                      const emulator::FieldEmulator& emulator, const StudySettings& settings,
                      const Execution& execution) {
  // A point costs a product with all fields, and its weights. A local design takes about as long as 3e6 such
  // terms.
  const MatrixView<double> fields = emulator.deviations();
  const double of_weights =
      emulator.method() == DesignMethod::exact ? 2 * static_cast<double>(square(fields.columns)) : 3e6;
  const double cost = (static_cast<double>(fields.rows * fields.columns) + of_weights) *
                      static_cast<double>(settings.uncertain.size() + 2);
  Index count = 1024;
  Estimate estimate = estimate_with(count, response, settings, execution);
  while ((estimate.weighty_points < 100 || estimate.largest_error > 0.15) &&
         count < (estimate.weighty_points > 0 ? 65536 : 4096) && 4 * static_cast<double>(count) * cost < 1e11)
    estimate = estimate_with(count *= 4, response, settings, execution);
  if (estimate.weighty_points >= 20 && estimate.largest_error <= 0.3) return {.indices = estimate.indices};
  return {.indices = std::vector<Sensitivity>(settings.uncertain.size()),
          .note = estimate.weighty_points == 0 ? "does not vary"
                                               : "varies too rarely to say which input causes that"};
}

Attribution attribute_area(const emulator::FieldEmulator& emulator, emulator::FieldEmulator::Fields training,
                           const StudySettings& settings, Blas& blas, const Execution& execution) {
  std::vector<double> cutoffs = cutoffs_of(emulator, settings.regions);
#pragma omp parallel for
  for (std::size_t cell = 0; cell < cutoffs.size(); ++cell) {
    const double centre = emulator.centre()[cell];
    if (std::ranges::all_of(training, [&](const auto& field) {
          return std::abs(field[cell] - centre) <= 1e-11 * std::abs(centre);
        }))
      cutoffs[cell] = HUGE_VAL;
  }
  const Buffer<double> on_device(blas.queue(), cutoffs);
  const FieldBlocks blocks(emulator, settings.regions.sign(), blas);
  return attribute(
      [&](const Table& points) {
        return passing_cells(blocks, emulator.mean_weights(points).view(), on_device, blas.queue());
      },
      emulator, settings, execution);
}

}  // namespace brink::study
