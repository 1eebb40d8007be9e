#include "emulator/fields/run_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "emulator/exact/exact_gp.hpp"
#include "emulator/intervals.hpp"
#include "platform/contains.hpp"
#include "platform/first_error.hpp"
#include "platform/math/sampling.hpp"

namespace brink::emulator {
namespace {

constexpr Index most_validated_fields = 256;

LocalGp local_model(const Table& scaled_points, double nugget, int size, Queue& queue) {
  EmulatorSettings settings{.size = size, .theta = {1}, .nugget = nugget, .fit = ThetaFit::none};
  settings.candidates = std::max(settings.candidates, size);
  settings = resolve(settings, scaled_points);
  return {scaled_points, {}, NeighbourTree(scaled_points, settings.input_scales), settings, queue};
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

double length_of(std::span<const double> entries) {
  return std::sqrt(std::inner_product(entries.begin(), entries.end(), entries.begin(), 0.0));
}

RunWeights::RunWeights(const Table& points, GlobalFit fit, const Table& cells, DesignMethod method,
                       int design_size, Queue& queue)
    : fit_(std::move(fit)),
      points_(scaled(points)),
      local_(local_model(points_, fit_.nugget, design_size, queue)) {
  choose_and_calibrate(cells, method);
}

Table RunWeights::scaled(Table points) const {
  const std::vector<double> weights = weights_of(fit_.input_scales);
  for (std::size_t k = 0; k < points.values.size(); ++k) points.values[k] *= weights[k % weights.size()];
  return points;
}

std::vector<int> RunWeights::designs_at(const Table& sites) const {
  return whole_ ? std::vector<int>{} : local_.solve({.sites = sites.values, .wants_designs = true}).designs;
}

template <class Work>
void RunWeights::for_each_factor(Index sites, std::span<const int> designs, const Work& work) const {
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

LeftOutRows RunWeights::leave_out_locally(const Table& cells, const std::vector<Index>& rows) const {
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

void RunWeights::choose_and_calibrate(const Table& cells, DesignMethod method) {
  const Index count = points_.rows();
  const bool is_a_contest = method == DesignMethod::automatic && count <= most_runs_for_auto;
  // A local design of every field is the exact GP.
  bool is_exact = method == DesignMethod::exact || (is_a_contest && count <= local_.design_size());
  if (cells.columns() > 0) {
    const Table entries{.names = {""}, .values = cells.values};
    const std::vector<Index> rows =
        sample_without_replacement(points_.rows(), most_validated_fields, {.use = RandomUse::local_designs});
    LeftOutRows best = pooled(leave_out_locally(cells, rows), cells.columns());
    if (count > local_.design_size() && (is_exact || is_a_contest)) {
      LeftOutRows exact = pooled(leave_out_exactly(points_, cells, fit_.nugget).among(rows), cells.columns());
      is_exact = is_exact || exact.log_error(entries) < best.log_error(entries) + std::log(0.95);
      if (is_exact) best = std::move(exact);
    }
    interval_factor_ =
        best.interval_factors(entries).front() * allowance_for_few_rows(count, points_.columns());
    held_out_ = best.beside(entries, {interval_factor_});
  }
  if (!is_exact) return;
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  whole_.emplace(points_, all, fit_.nugget);
}

std::vector<double> RunWeights::at(const Table& points, const Perturb& perturb) const {
  const Table sites = scaled(points);
  const Index count = points_.rows();
  std::vector<double> all(count * points.rows());
  for_each_factor(sites.rows(), designs_at(sites), [&](Index i, const LocalFactor& factor) {
    WhitenedSite site = factor.whiten(sites.row(i));
    perturb(i, site.variance, site.correlations);
    factor.to_weights(std::move(site.correlations), 1, std::span(all).subspan(i * count, count));
  });
  return all;
}

std::vector<double> RunWeights::left_out_errors(const std::vector<Index>& rows) const {
  const Index count = points_.rows();
  std::vector<double> all(count * rows.size());
  // A run's own design has it, unless many others have the same inputs.
  for_each_factor(std::ssize(rows), designs_at(points_.select_rows(rows)),
                  [&](Index i, const LocalFactor& factor) {
                    if (contains(factor.design(), rows[i]))
                      factor.left_out_error(rows[i], std::span(all).subspan(i * count, count));
                  });
  return all;
}

std::vector<double> RunWeights::mean_and_scale_at(std::span<const double> point) const {
  const Table site = scaled({.names = points_.names, .values = {point.begin(), point.end()}});
  return mean_and_scale_weights(whole_ ? *whole_ : LocalFactor(points_, designs_at(site), fit_.nugget),
                                site.values, points_.rows());
}

}  // namespace brink::emulator
