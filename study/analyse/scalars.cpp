#include "study/analyse/scalars.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "study/parameter_space.hpp"
#include "uq/simulation/calibration.hpp"

namespace brink::study {

ScalarDistribution distribution_of(const Ensemble& ensemble, Index entry, const StudySettings& settings,
                                   const Execution& execution) {
  std::vector<Index> rows;
  std::vector<std::vector<double>> values;
  for (const Member& member : ensemble.members) {
    if (member.validates || !member.failure.empty()) continue;
    rows.push_back(member.number);
    values.push_back({ensemble.fields[member.number][entry]});
  }
  const auto queue = make_queue(Device::cpu);
  const auto blas = make_blas(*queue);
  const emulator::FieldEmulator emulator(ensemble.points.select_rows(rows), values, *blas);
  const auto values_with = [&](const Matrix<double>& weights) {
    const Matrix<double> product(*queue, 1, weights.view().columns);
    blas->gemm(emulator.deviations(), weights.view(), product.view());
    std::vector<double> all = product.to_host();
    for (double& value : all) value += emulator.centre().front();
    return all;
  };

  constexpr Index count = 4096;
  const Table points = ParameterSpace(settings.uncertain).paired_samples(count, settings.regions.seed).first;
  std::vector<double> draws = values_with(emulator.draw_weights(points, settings.regions.seed, 0));
  std::ranges::sort(draws);
  ScalarDistribution found{.mean = std::reduce(draws.begin(), draws.end()) / count};
  for (const double draw : draws) found.sd += square(draw - found.mean) / count;
  found.sd = std::sqrt(found.sd);
  std::ranges::transform(scalar_probabilities, found.quantiles.begin(),
                         [&](double p) { return draws[uq::quantile_rank(p, count) - 1]; });
  found.attribution = attribute([&](const Table& at) { return values_with(emulator.mean_weights(at)); },
                                emulator, settings, execution);
  found.draws = std::move(draws);
  return found;
}

}  // namespace brink::study
