#include "study/analyse/sensitivity.hpp"

#include <algorithm>
#include <numeric>

#include "platform/device/loops.hpp"
#include "study/analyse/field_regions.hpp"
#include "study/parameter_space.hpp"

namespace brink::study {
namespace {

constexpr Index base_points = 1024;

std::vector<double> passing_cells(const emulator::FieldEmulator& emulator, const Table& points,
                                  const RegionSettings& settings, Blas& blas) {
  Queue& queue = blas.queue();
  const Index cells = emulator.deviations().rows;
  const Index batch = std::min(points.rows(), fields_at_a_time(cells, queue.device()));
  const Matrix<double> weights = emulator.mean_weights(points);
  const Matrix<double> fields(queue, cells, batch);
  const Buffer<double> cutoffs(queue, cutoffs_of(emulator, settings));
  const Buffer<double> counts(queue, points.rows());
  for (Index first = 0; first < points.rows(); first += batch) {
    const MatrixView<double> block = fields.view().column_range(0, std::min(batch, points.rows() - first));
    blas.gemm(settings.sign(), emulator.deviations(), Op::none,
              weights.view().column_range(first, block.columns), Op::none, 0, block);
    reduce_columns(queue, cells, block.columns,
                   CountPassing{.fields = block, .cutoffs = cutoffs.data(), .counts = counts.data() + first});
  }
  return counts.to_host();
}

}  // namespace

std::vector<Sensitivity> sensitivities(const emulator::FieldEmulator& emulator, const StudySettings& settings,
                                       Blas& blas, const Execution& execution) {
  const auto [a, b] = ParameterSpace(settings.uncertain).paired_samples(base_points, settings.seed);
  const std::vector<double> at_a = passing_cells(emulator, a, settings.regions, blas);
  const std::vector<double> at_b = passing_cells(emulator, b, settings.regions, blas);
  const double mean =
      (std::reduce(at_a.begin(), at_a.end()) + std::reduce(at_b.begin(), at_b.end())) / (2 * base_points);
  double variation = 0;
  for (Index i = 0; i < base_points; ++i) variation += (square(at_a[i] - mean) + square(at_b[i] - mean)) / 2;

  std::vector<Sensitivity> indices(a.columns());
  for (Index d = 0; d < a.columns() && variation > 0; ++d) {
    Table mixed = a;
    for (Index i = 0; i < base_points; ++i) mixed.at(i, d) = b.at(i, d);
    const std::vector<double> at_mixed = passing_cells(emulator, mixed, settings.regions, blas);
    for (Index i = 0; i < base_points; ++i) {
      indices[d].first += (at_b[i] - mean) * (at_mixed[i] - at_a[i]) / variation;
      indices[d].total += square(at_mixed[i] - at_a[i]) / (2 * variation);
    }
    execution.report("finding sensitivities", static_cast<double>(d + 1) / static_cast<double>(a.columns()));
  }
  return indices;
}

}  // namespace brink::study
