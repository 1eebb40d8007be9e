#include "study/field_emulator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/random.hpp"

namespace brink::study {
namespace {

/// The global fit is cubic in the members. The design's first points fill the space well enough for it.
constexpr Index most_fitted_members = 256;

std::vector<double> mean_field(const Ensemble& ensemble) {
  // Summing differences keeps a cell exact if it is the same in every member.
  const std::vector<double>& first = ensemble.fields.front();
  std::vector<double> mean(first.size());
  for (const std::vector<double>& field : ensemble.fields) {
    for (std::size_t cell = 0; cell < mean.size(); ++cell) mean[cell] += field[cell] - first[cell];
  }
  for (std::size_t cell = 0; cell < mean.size(); ++cell) {
    mean[cell] = first[cell] + mean[cell] / static_cast<double>(ensemble.fields.size());
  }
  return mean;
}

Matrix<double> deviations_from(const std::vector<double>& centre, const Ensemble& ensemble, Queue& queue) {
  std::vector<double> values;
  values.reserve(centre.size() * ensemble.fields.size());
  for (const std::vector<double>& field : ensemble.fields) {
    std::ranges::transform(field, centre, std::back_inserter(values), std::minus());
  }
  return {queue, std::ssize(centre), values};
}

emulator::GlobalFit fit_lengthscales(const Table& points, MatrixView<double> deviations, Blas& blas) {
  std::vector<Index> members(std::min(points.rows(), most_fitted_members));
  std::iota(members.begin(), members.end(), 0);
  const MatrixView<double> y = deviations.column_range(0, std::ssize(members));
  const Matrix<double> gram(blas.queue(), y.columns, y.columns);
  blas.multiply(1, y, Use::transposed, y, Use::plain, 0, gram.view());
  return emulator::fit_globally(points.select_rows(members), gram.to_host());
}

emulator::LocalGp local_model(const Table& scaled_points, double nugget, Queue& queue) {
  const EmulatorSettings settings{.theta = {1}, .nugget = nugget, .fit = ThetaFit::none};
  return {scaled_points, Table{}, resolve(settings, scaled_points), queue};
}

}  // namespace

FieldEmulator::FieldEmulator(const Ensemble& ensemble, Blas& blas)
    : queue_(&blas.queue()),
      centre_(mean_field(ensemble)),
      deviations_(deviations_from(centre_, ensemble, *queue_)),
      fit_(fit_lengthscales(ensemble.points, deviations(), blas)),
      local_(local_model(scaled(ensemble.points), fit_.nugget, *queue_)) {}

Table FieldEmulator::scaled(Table points) const {
  // In units of the lengthscales, the nearest members are the most correlated ones.
  for (Index i = 0; i < points.rows(); ++i) {
    for (Index d = 0; d < points.columns(); ++d) points.at(i, d) /= std::sqrt(fit_.theta[d]);
  }
  return points;
}

template <class Perturb>
Matrix<double> FieldEmulator::weights(const Table& points, const Perturb& perturb) const {
  const emulator::SiteResults sites = local_.solve(scaled(points).values, emulator::Factors::keep);
  const Index members = deviations().columns;
  std::vector<double> all(members * points.rows());
#pragma omp parallel for
  for (Index i = 0; i < points.rows(); ++i) {
    const emulator::LocalFactor factor = sites.factor(i);
    std::vector<double> local = factor.whitened_correlation();
    perturb(i, factor.variance(), local);
    factor.solve_transposed(local);
    // The GP models departures from the design's own mean, which takes the rest of the weight.
    const double share =
        (1 - std::accumulate(local.begin(), local.end(), 0.0)) / static_cast<double>(local.size());
    for (std::size_t j = 0; j < local.size(); ++j) all[i * members + factor.design()[j]] = local[j] + share;
  }
  return {*queue_, members, all};
}

Matrix<double> FieldEmulator::mean_weights(const Table& points) const {
  return weights(points, [](Index, double, std::vector<double>&) {});
}

Matrix<double> FieldEmulator::draw_weights(const Table& points, std::uint64_t seed, Index first_draw) const {
  const Random errors{.seed = seed, .use = RandomUse::study_emulator_error};
  const Random scales{.seed = seed, .use = RandomUse::study_error_scale};
  // w + √(v/χ²) z gives each cell its Student's t, and the cells the correlation that the members show.
  return weights(points, [&](Index i, double variance, std::vector<double>& w) {
    double chi_squared = 0;
    for (const double z : scales.normal_column(std::ssize(w), first_draw + i)) chi_squared += square(z);
    const std::vector<double> z = errors.normal_column(std::ssize(w), first_draw + i);
    for (std::size_t j = 0; j < w.size(); ++j) w[j] += std::sqrt(variance / chi_squared) * z[j];
  });
}

}  // namespace brink::study
