#include "emulator/fields/field_emulator.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "emulator/exact/exact_gp.hpp"
#include "emulator/intervals.hpp"
#include "platform/first_error.hpp"
#include "platform/math/sampling.hpp"

namespace brink::emulator {
namespace {

using Fields = FieldEmulator::Fields;

/// The global fit is cubic in the fields.
constexpr Index most_fitted_fields = 256;
constexpr Index most_validated_fields = 256;
constexpr Index most_validated_cells = 256;

std::vector<double> mean_field(Fields fields) {
  // Summing differences keeps a cell exact if it is the same in every field.
  const std::vector<double>& first = fields.front();
  std::vector<double> mean(first.size());
  constexpr std::size_t run = 4096;
#pragma omp parallel for if (mean.size() > run)
  for (std::size_t start = 0; start < mean.size(); start += run) {
    const std::size_t end = std::min(start + run, mean.size());
    for (const std::vector<double>& field : fields) {
      for (std::size_t cell = start; cell < end; ++cell) mean[cell] += field[cell] - first[cell];
    }
    for (std::size_t cell = start; cell < end; ++cell)
      mean[cell] = first[cell] + mean[cell] / static_cast<double>(fields.size());
  }
  return mean;
}

Matrix<double> deviations_from(const std::vector<double>& centre, Fields fields, Queue& queue) {
  Matrix<double> deviations(queue, std::ssize(centre), std::ssize(fields));
  // A GPU reads this memory several times as fast as a vector's.
  const std::shared_ptr<void> staging = queue.allocate_staging(centre.size() * sizeof(double));
  const std::span column(static_cast<double*>(staging.get()), centre.size());
  for (Index j = 0; j < std::ssize(fields); ++j) {
#pragma omp parallel for if (column.size() > 100'000)
    for (std::size_t cell = 0; cell < column.size(); ++cell) column[cell] = fields[j][cell] - centre[cell];
    queue.copy(&deviations.view()(0, j), column.data(), column.size_bytes());
  }
  return deviations;
}

std::vector<double> gram_of(MatrixView<double> deviations, Blas& blas) {
  const Matrix<double> product(blas.queue(), deviations.columns, deviations.columns);
  blas.gemm(1, deviations, Op::transpose, deviations, Op::none, 0, product.view());
  return product.to_host();
}

GlobalFit fit_lengthscales(const Table& points, MatrixView<double> deviations, Blas& blas) {
  if (points.rows() <= most_fitted_fields) return fit_globally(points, gram_of(deviations, blas));
  const std::vector<Index> chosen =
      sample_without_replacement(points.rows(), most_fitted_fields, {.use = RandomUse::training_subset});
  const Matrix<double> gathered(blas.queue(), deviations.rows, most_fitted_fields);
  for (Index j = 0; j < most_fitted_fields; ++j)
    blas.queue().copy(&gathered.view()(0, j), &deviations(0, chosen[j]), deviations.rows * sizeof(double));
  return fit_globally(points.select_rows(chosen), gram_of(gathered.view(), blas));
}

LocalGp local_model(const Table& scaled_points, double nugget, int size, Queue& queue) {
  EmulatorSettings settings{.size = size, .theta = {1}, .nugget = nugget, .fit = ThetaFit::none};
  settings.candidates = std::max(settings.candidates, size);
  settings = resolve(settings, scaled_points);
  return {scaled_points, {}, NeighbourTree(scaled_points, settings.input_scales), settings, queue};
}

/// Some of the cells that differ from field to field, with a row for each field.
Table varying_cells(Fields fields, const std::vector<double>& centre) {
  std::vector<Index> varying;
  for (Index cell = 0; cell < std::ssize(centre); ++cell) {
    if (std::ranges::any_of(fields, [&](const auto& field) { return field[cell] != centre[cell]; }))
      varying.push_back(cell);
  }
  const std::vector<Index> chosen = sample_without_replacement(std::ssize(varying), most_validated_cells,
                                                               {.use = RandomUse::calibration_rows});
  Table cells{.names = std::vector<std::string>(chosen.size())};
  for (const std::vector<double>& field : fields) {
    for (const Index k : chosen) cells.values.push_back(field[varying[k]] - centre[varying[k]]);
  }
  return cells;
}

/// Columns of weights that give the predictive mean and then the n entries of √(v/n) L⁻¹(Y − Ȳ), whose length
/// is the scale of Student's t.
std::vector<double> mean_and_scale_weights(const LocalFactor& factor, std::span<const double> site,
                                           Index fields) {
  const auto [w, variance] = factor.whiten(site);
  const Index n = std::ssize(w);
  std::vector<double> columns(fields * (1 + n));
  factor.to_weights(w, 1, std::span(columns).first(fields));
  const double length = std::sqrt(variance / static_cast<double>(n));
  for (Index j = 0; j < n; ++j) {
    std::vector<double> axis(n);
    axis[j] = length;
    factor.to_weights(std::move(axis), 0, std::span(columns).subspan((1 + j) * fields, fields));
  }
  return columns;
}

double length_of(std::span<const double> entries) {
  return std::sqrt(std::inner_product(entries.begin(), entries.end(), entries.begin(), 0.0));
}

LeftOutRows leave_out_exactly(const Table& points, const Table& cells, double nugget) {
  const auto queue = make_queue(Device::cpu);
  const auto blas = make_repeatable_blas(*queue);
  const ExactGp model(points, cells,
                      {.input_scales = std::vector<double>(points.columns(), 1), .nugget = nugget}, true,
                      *blas);
  SiteResults predicted = model.leave_out_last(cells, cells.rows());
  LeftOutRows all{.rows = std::vector<Index>(cells.rows()),
                  .mean = std::move(predicted.mean),
                  .scale = std::move(predicted.scale),
                  .degrees_of_freedom = static_cast<int>(cells.rows() - 1)};
  std::iota(all.rows.begin(), all.rows.end(), 0);
  return all;
}

/// All cells count as one output here, since they share their units and their factor.
LeftOutRows pooled(LeftOutRows left_out, Index cells) {
  std::vector<Index> entries;
  for (const Index row : left_out.rows) {
    for (Index cell = 0; cell < cells; ++cell) entries.push_back(row * cells + cell);
  }
  left_out.rows = std::move(entries);
  return left_out;
}

}  // namespace

FieldEmulator::FieldEmulator(const Table& points, Fields fields, Blas& blas, DesignMethod method,
                             int design_size)
    : blas_(&blas),
      centre_(mean_field(fields)),
      deviations_(deviations_from(centre_, fields, blas.queue())),
      fit_(fit_lengthscales(points, deviations(), blas)),
      points_(scaled(points)),
      local_(local_model(points_, fit_.nugget, design_size, blas.queue())) {
  choose_and_calibrate(fields, method);
}

Table FieldEmulator::scaled(Table points) const {
  const std::vector<double> weights = weights_of(fit_.input_scales);
  for (std::size_t k = 0; k < points.values.size(); ++k) points.values[k] *= weights[k % weights.size()];
  return points;
}

std::vector<int> FieldEmulator::designs_at(const Table& sites) const {
  return whole_ ? std::vector<int>{} : local_.solve({.sites = sites.values, .wants_designs = true}).designs;
}

template <class Work>
void FieldEmulator::for_each_factor(Index sites, std::span<const int> designs, const Work& work) const {
  const Index n = std::ssize(designs) / std::max<Index>(sites, 1);
  FirstError error;
#pragma omp parallel for
  for (Index i = 0; i < sites; ++i) {
    error.guard([&] {
      whole_ ? work(i, *whole_) : work(i, LocalFactor(points_, designs.subspan(i * n, n), fit_.nugget));
    });
  }
  error.rethrow();
}

LeftOutRows FieldEmulator::leave_out_locally(const Table& cells, const std::vector<Index>& rows) const {
  const Index count = points_.rows();
  const int n = local_.left_out_size();
  LeftOutRows result{
      .rows = rows, .mean = std::vector<double>(rows.size() * cells.columns()), .degrees_of_freedom = n};
  result.scale = result.mean;
  for_each_factor(std::ssize(rows), local_.solve_left_out(points_, rows, true).designs,
                  [&](Index i, const LocalFactor& factor) {
                    const std::vector<double> weights =
                        mean_and_scale_weights(factor, points_.row(rows[i]), count);
                    for (Index cell = 0; cell < cells.columns(); ++cell) {
                      const double base = cells.at(factor.design()[0],
                                                   cell);  // so that a flat design has a scale of exactly 0
                      std::vector<double> sums(1 + n);
                      for (const int row : factor.design()) {
                        for (Index j = 0; j <= n; ++j)
                          sums[j] += weights[j * count + row] * (cells.at(row, cell) - base);
                      }
                      result.mean[i * cells.columns() + cell] = base + sums[0];
                      result.scale[i * cells.columns() + cell] = length_of(std::span(sums).subspan(1));
                    }
                  });
  return result;
}

void FieldEmulator::choose_and_calibrate(Fields fields, DesignMethod method) {
  const Index count = points_.rows();
  const bool is_a_contest = method == DesignMethod::automatic && count <= most_fields_for_auto;
  // A local design of every field is the exact GP.
  bool is_exact = method == DesignMethod::exact || (is_a_contest && count <= local_.design_size());
  if (const Table cells = varying_cells(fields, centre_); cells.columns() > 0) {
    const Table entries{.names = {""}, .values = cells.values};
    const std::vector<Index> rows =
        sample_without_replacement(points_.rows(), most_validated_fields, {.use = RandomUse::local_designs});
    LeftOutRows best = pooled(leave_out_locally(cells, rows), cells.columns());
    if (count > local_.design_size() && (is_exact || is_a_contest)) {
      LeftOutRows exact = pooled(leave_out_exactly(points_, cells, fit_.nugget).among(rows), cells.columns());
      is_exact = is_exact || exact.log_error(entries) < best.log_error(entries) + std::log(0.95);
      if (is_exact) best = std::move(exact);
    }
    interval_factor_ = best.interval_factors(entries).front();
    held_out_ = best.beside(entries, {interval_factor_});
  }
  if (!is_exact) return;
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  whole_.emplace(points_, all, fit_.nugget);
}

template <class Perturb>
Matrix<double> FieldEmulator::weights(const Table& points, const Perturb& perturb) const {
  const Table sites = scaled(points);
  const Index count = points_.rows();
  std::vector<double> all(count * points.rows());
  for_each_factor(sites.rows(), designs_at(sites), [&](Index i, const LocalFactor& factor) {
    WhitenedSite site = factor.whiten(sites.row(i));
    perturb(i, site.variance, site.correlations);
    factor.to_weights(std::move(site.correlations), 1, std::span(all).subspan(i * count, count));
  });
  return {blas_->queue(), count, all};
}

Matrix<double> FieldEmulator::mean_weights(const Table& points) const {
  return weights(points, [](Index, double, std::vector<double>&) {});
}

Matrix<double> FieldEmulator::draw_weights(const Table& points, std::uint64_t seed, Index first_draw) const {
  const Random errors{.seed = seed, .use = RandomUse::study_emulator_error};
  const Random scales{.seed = seed, .use = RandomUse::study_error_scale};
  // w + √(v/χ²) z gives each cell its Student's t, and the cells the correlation that the fields show.
  return weights(points, [&](Index i, double variance, std::vector<double>& w) {
    double chi_squared = 0;
    for (const double z : scales.normal_column(std::ssize(w), first_draw + i)) chi_squared += square(z);
    const std::vector<double> z = errors.normal_column(std::ssize(w), first_draw + i);
    for (std::size_t j = 0; j < w.size(); ++j)
      w[j] += interval_factor_ * std::sqrt(variance / chi_squared) * z[j];
  });
}

PredictedField FieldEmulator::predict(std::span<const double> point) const {
  const Table site = scaled({.names = points_.names, .values = {point.begin(), point.end()}});
  const LocalFactor factor = whole_ ? *whole_ : LocalFactor(points_, designs_at(site), fit_.nugget);
  const Matrix<double> weights(blas_->queue(), points_.rows(),
                               mean_and_scale_weights(factor, site.values, points_.rows()));
  const Intervals intervals(static_cast<int>(factor.design().size()));
  const Index sums = weights.view().columns;
  constexpr Index chunk = 32768;

  PredictedField field;
  for (Index first = 0; first < deviations().rows; first += chunk) {
    const Index count = std::min(chunk, deviations().rows - first);
    const Matrix<double> product(blas_->queue(), sums, count);
    blas_->gemm(1, weights.view(), Op::transpose, deviations().row_range(first, count), Op::transpose, 0,
                product.view());
    const std::vector<double> values = product.to_host();
    for (Index cell = 0; cell < count; ++cell) {
      const double mean = centre_[first + cell] + values[cell * sums];
      const double scale = interval_factor_ * length_of(std::span(values).subspan(cell * sums + 1, sums - 1));
      field.mean.push_back(mean);
      field.sd.push_back(intervals.sd * scale);
      field.lower.push_back(mean - intervals.half_width * scale);
      field.upper.push_back(mean + intervals.half_width * scale);
    }
  }
  return field;
}

}  // namespace brink::emulator
