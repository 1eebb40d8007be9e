#include "emulator/fields/field_emulator.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "emulator/intervals.hpp"
#include "platform/math/sampling.hpp"

namespace brink::emulator {
namespace {

using Fields = FieldEmulator::Fields;

/// The global fit is cubic in the fields.
constexpr Index most_fitted_fields = 256;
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

Matrix<double> deviations_from(const std::vector<double>& centre, Fields fields,
                               const FieldEmulator::Pairs& pairs, const std::vector<double>& doubtful,
                               Queue& queue) {
  Matrix<double> deviations(queue, std::ssize(centre),
                            std::ssize(fields) + std::ssize(pairs.rows) + (doubtful.empty() ? 0 : 1));
  // A GPU reads this memory several times as fast as a vector's.
  const std::shared_ptr<void> staging = queue.allocate_staging(centre.size() * sizeof(double));
  const std::span column(static_cast<double*>(staging.get()), centre.size());
  Index filled = 0;
  const auto add = [&](const std::vector<double>& field, const std::vector<double>& base) {
#pragma omp parallel for if (column.size() > 100'000)
    for (std::size_t cell = 0; cell < column.size(); ++cell) column[cell] = field[cell] - base[cell];
    queue.copy(&deviations.view()(0, filled++), column.data(), column.size_bytes());
  };
  for (const std::vector<double>& field : fields) add(field, centre);
  for (std::size_t n = 0; n < pairs.rows.size(); ++n) add(pairs.fields[n], fields[pairs.rows[n]]);
  if (!doubtful.empty()) add(doubtful, std::vector<double>(doubtful.size()));
  return deviations;
}

/// Of the columns less their own mean.
std::vector<double> gram_of(MatrixView<double> deviations, Blas& blas) {
  const Index n = deviations.columns;
  const Matrix<double> product(blas.queue(), n, n);
  blas.gemm(1, deviations, Op::transpose, deviations, Op::none, 0, product.view());
  std::vector<double> gram = product.to_host();
  std::vector<double> means(n);
  for (Index k = 0; k < n * n; ++k) means[k / n] += gram[k] / static_cast<double>(n);
  const double mean = std::reduce(means.begin(), means.end()) / static_cast<double>(n);
  for (Index k = 0; k < n * n; ++k) gram[k] += mean - means[k / n] - means[k % n];
  return gram;
}

GlobalFit fit_lengthscales(const Table& points, const std::vector<Index>& rows, MatrixView<double> deviations,
                           Blas& blas) {
  std::vector<Index> chosen =
      sample_without_replacement(std::ssize(rows), most_fitted_fields, {.use = RandomUse::training_subset});
  if (std::ssize(chosen) == deviations.columns) return fit_globally(points, gram_of(deviations, blas));
  const Matrix<double> gathered(blas.queue(), deviations.rows, std::ssize(chosen));
  for (Index j = 0; j < std::ssize(chosen); ++j) {
    chosen[j] = rows[chosen[j]];
    blas.queue().copy(&gathered.view()(0, j), &deviations(0, chosen[j]), deviations.rows * sizeof(double));
  }
  return fit_globally(points.select_rows(chosen), gram_of(gathered.view(), blas));
}

/// Some of the cells that differ among these fields, less the centre, with a row for each field.
Table varying_cells(Fields fields, const std::vector<Index>& rows, const std::vector<double>& centre) {
  std::vector<Index> varying;
  for (Index cell = 0; cell < std::ssize(centre); ++cell) {
    if (std::ranges::any_of(rows, [&](Index row) { return fields[row][cell] != fields[rows.front()][cell]; }))
      varying.push_back(cell);
  }
  const std::vector<Index> chosen = sample_without_replacement(std::ssize(varying), most_validated_cells,
                                                               {.use = RandomUse::calibration_rows});
  Table cells{.names = std::vector<std::string>(chosen.size())};
  for (const Index row : rows) {
    for (const Index k : chosen) cells.values.push_back(fields[row][varying[k]] - centre[varying[k]]);
  }
  return cells;
}

/// A further pair departs from the pairs' mean as each of them does from the others'. This turns standard
/// normal weights on their own departures into that.
double scatter_factor(std::size_t pairs) {
  const auto count = static_cast<double>(pairs);
  return std::sqrt(count) / (count - 1);
}

}  // namespace

FieldEmulator::FieldEmulator(const Table& points, Fields fields, Blas& blas, Settings settings,
                             const Pairs& pairs, const Doubt& doubt)
    : blas_(&blas),
      label_columns_(std::move(settings.label_columns)),
      doubt_log_sd_(doubt.part.empty() ? std::nullopt : std::optional(doubt.log_sd)),
      centre_(mean_field(fields)),
      deviations_(deviations_from(centre_, fields, pairs, doubt.part, blas.queue())) {
  const MatrixView<double> of_fields = deviations().column_range(0, points.rows());
  for (auto& [label, rows] : rows_by_label(points)) {
    auto weights = std::make_unique<RunWeights>(
        points.select_rows(rows), fit_lengthscales(points, rows, of_fields, blas),
        varying_cells(fields, rows, centre_), settings.method, settings.design_size, blas.queue());
    parts_.emplace(label, Part{std::move(rows), std::move(weights)});
  }
  for (Index n = 0; n < std::ssize(pairs.rows); ++n) {
    Part& part = parts_.at(label_of(points.row(pairs.rows[n])));
    part.paired_rows.push_back(pairs.rows[n]);
    part.pair_columns.push_back(points.rows() + n);
  }
}

FieldEmulator::Label FieldEmulator::label_of(std::span<const double> point) const {
  Label label;
  for (const Index column : label_columns_) label.push_back(point[column]);
  return label;
}

std::map<FieldEmulator::Label, std::vector<Index>> FieldEmulator::rows_by_label(const Table& points) const {
  std::map<Label, std::vector<Index>> rows;
  for (Index row = 0; row < points.rows(); ++row) rows[label_of(points.row(row))].push_back(row);
  return rows;
}

const RunWeights& FieldEmulator::largest_part() const {
  const auto runs_of = [](const auto& labelled) { return labelled.second.rows.size(); };
  return *std::ranges::max_element(parts_, {}, runs_of)->second.weights;
}

void FieldEmulator::Part::spread(std::span<const double> own, std::span<double> column) const {
  for (std::size_t n = 0; n < rows.size(); ++n) column[rows[n]] = own[n];
}

void FieldEmulator::Part::weigh_pairs(double sum, std::vector<double> scatter,
                                      std::span<double> column) const {
  scatter.resize(pair_columns.size());
  const double rest = sum - std::reduce(scatter.begin(), scatter.end());
  for (std::size_t n = 0; n < scatter.size(); ++n)
    column[pair_columns[n]] = scatter[n] + rest / static_cast<double>(scatter.size());
}

std::vector<double> FieldEmulator::weights(const Table& points, const std::optional<Draws>& draws) const {
  const Index runs = deviations().columns;
  std::vector<double> all(runs * points.rows());
  for (const auto& labelled : rows_by_label(points)) {
    const Part& part = parts_.at(labelled.first);
    const std::vector<Index>& sites = labelled.second;
    // w + √(v/χ²) z gives each cell its Student's t, and the cells the correlation that the fields show.
    const auto add_error = [&](Index i, double variance, std::vector<double>& w) {
      if (!draws) return;
      const auto normals = [&](RandomUse use) {
        return Random{.seed = draws->seed, .use = use}.normal_column(std::ssize(w), draws->first + sites[i]);
      };
      const double scale = part.weights->interval_factor() * std::sqrt(variance) /
                           length_of(normals(RandomUse::study_error_scale));
      const std::vector<double> z = normals(RandomUse::study_emulator_error);
      for (std::size_t j = 0; j < w.size(); ++j) w[j] += scale * z[j];
    };
    const std::vector<double> own = part.weights->at(points.select_rows(sites), add_error);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      const std::span<double> column = std::span(all).subspan(sites[i] * runs);
      part.spread(std::span(own).subspan(i * part.rows.size()), column);
      if (!draws) {
        part.weigh_pairs(1, {}, column);
        continue;
      }
      const auto normals = [&](RandomUse use, std::size_t count) {
        return Random{.seed = draws->seed, .use = use}.normal_column(static_cast<Index>(count),
                                                                     draws->first + sites[i]);
      };
      std::vector<double> scatter = normals(RandomUse::study_pair_error, part.pair_columns.size());
      for (double& weight : scatter) weight *= scatter_factor(scatter.size());
      part.weigh_pairs(1, std::move(scatter), column);
      if (doubt_log_sd_)
        column[runs - 1] = std::expm1(*doubt_log_sd_ * normals(RandomUse::study_band_size, 1).front());
    }
  }
  return all;
}

Matrix<double> FieldEmulator::mean_weights(const Table& points) const {
  return {blas_->queue(), deviations().columns, weights(points, {})};
}

Matrix<double> FieldEmulator::draw_weights(const Table& points, std::uint64_t seed, Index first_draw) const {
  return {blas_->queue(), deviations().columns, weights(points, Draws{seed, first_draw})};
}

std::vector<double> FieldEmulator::left_out_errors(const std::vector<Index>& rows) const {
  const Index runs = deviations().columns;
  std::vector<double> all(runs * rows.size());
  for (const auto& [label, part] : parts_) {
    std::vector<Index> own_rows;
    std::vector<Index> columns;
    for (Index n = 0; n < std::ssize(part.rows); ++n) {
      const auto asked = std::ranges::lower_bound(rows, part.rows[n]);
      if (asked == rows.end() || *asked != part.rows[n]) continue;
      own_rows.push_back(n);
      columns.push_back(asked - rows.begin());
    }
    if (columns.empty()) continue;
    const std::vector<double> own = part.weights->left_out_errors(own_rows);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::span<double> column = std::span(all).subspan(columns[i] * runs);
      part.spread(std::span(own).subspan(i * part.rows.size()), column);
      const auto pairs = static_cast<double>(part.paired_rows.size());
      std::vector<double> scatter;
      scatter.reserve(part.paired_rows.size());
      for (const Index row : part.paired_rows)
        scatter.push_back(row == rows[columns[i]] ? pairs / (pairs - 1) : 0);
      part.weigh_pairs(0, std::move(scatter), column);
    }
  }
  return all;
}

std::vector<double> FieldEmulator::field_with(MatrixView<double> weights) const {
  const Matrix<double> product(blas_->queue(), deviations().rows, 1);
  blas_->gemm(deviations(), weights, product.view());
  std::vector<double> field = product.to_host();
  std::ranges::transform(field, centre_, field.begin(), std::plus());
  return field;
}

PredictedField FieldEmulator::predict(std::span<const double> point) const {
  const Part& part = parts_.at(label_of(point));
  const std::vector<double> own = part.weights->mean_and_scale_at(point);
  const Index runs = deviations().columns;
  const Index own_sums = std::ssize(own) / std::ssize(part.rows);
  const Index pairs = std::ssize(part.pair_columns);
  const Index sums = own_sums + pairs;
  std::vector<double> all(runs * sums);
  for (Index j = 0; j < own_sums; ++j)
    part.spread(std::span(own).subspan(j * part.rows.size()), std::span(all).subspan(j * runs));
  part.weigh_pairs(1, {}, all);
  for (Index j = 0; j < pairs; ++j) {
    std::vector<double> scatter(pairs);
    scatter[j] = scatter_factor(scatter.size()) / part.weights->interval_factor();
    part.weigh_pairs(0, std::move(scatter), std::span(all).subspan((own_sums + j) * runs));
  }
  const Matrix<double> weights(blas_->queue(), runs, all);
  const Intervals intervals(static_cast<int>(own_sums - 1));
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
      const double scale =
          part.weights->interval_factor() * length_of(std::span(values).subspan(cell * sums + 1, sums - 1));
      field.mean.push_back(mean);
      field.sd.push_back(intervals.sd * scale);
      field.lower.push_back(mean - intervals.half_width * scale);
      field.upper.push_back(mean + intervals.half_width * scale);
    }
  }
  return field;
}

}  // namespace brink::emulator
