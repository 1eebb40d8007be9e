#include "uq/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "platform/kd_order.hpp"
#include "uq/screening.hpp"
#include "uq/tile/factorise.hpp"
#include "uq/tile/trmm.hpp"

namespace brink::uq {
namespace {

std::vector<double> values_at(std::span<const double> values, std::span<const Index> places) {
  std::vector<double> chosen;
  for (const Index place : places) chosen.push_back(values[place]);
  return chosen;
}

std::vector<double> negated(std::vector<double> values) {
  for (double& value : values) value = -value;
  return values;
}

template <class T>
void draw(Blas& blas, TileMatrix& factor, const RegionSettings& settings,
          std::vector<Calibration>& calibrations, const Execution& execution) {
  const auto consume = [&](MatrixView<Accumulator<T>> errors, Index first_site, Index first_draw) {
    for (Calibration& calibration : calibrations) calibration.add(errors, first_site, first_draw);
  };
  Trmm<T>(blas, factor).draw(settings.seed, settings.draws, consume, execution);
}

}  // namespace

double Simulator::least_memory(const TileLayout& layout, Index observations, SimulationPrecision precision,
                               Device device) {
  const double projected = layout.share_of_rows() * static_cast<double>(layout.order);
  return 8 * projected * static_cast<double>(observations) + memory_to_simulate(layout, 0, precision, device);
}

TileMatrix Simulator::factorise_errors(std::span<const Index> chosen) {
  const TileLayout layout = choose_layout(std::ssize(chosen), settings_, *execution_);
  Queue& queue = *engines_->queue;
  const Device device = queue.device();
  require_room(layout, least_memory(layout, kriging_->observations(), settings_.precision, device), device);

  std::vector<Projection> projections(layout.tile_rows());
  for (const auto [i, j] : layout.own_tiles()) {
    for (const Index t : {i, j}) {
      if (projections[t].data.view().data != nullptr) continue;
      projections[t] =
          kriging_->project(sites_->select_rows(chosen.subspan(layout.first(t), layout.extent(t))));
    }
  }
  const Buffer<double> sd(queue, values_at(sd_, chosen));
  const auto generate = [&](TileIndex index, MatrixView<double> tile) {
    kriging_->error_covariance(projections[index.i], projections[index.j], tile);
    for_each_entry(queue, tile.rows, tile.columns,
                   ScaleToUnitDiagonal{.tile = tile,
                                       .row_sd = sd.data() + layout.first(index.i),
                                       .column_sd = sd.data() + layout.first(index.j)});
  };
  return factorise(*engines_, layout, generate, settings_, *execution_, reports_.emplace_back(), warnings_);
}

std::vector<Tails> Simulator::simulate(std::vector<Index> chosen,
                                       std::span<const std::vector<double>> score_lists) {
  if (chosen.empty()) return std::vector<Tails>(score_lists.size());
  // In this order, tiles far from the diagonal join sites far apart, and so are small.
  std::ranges::sort(chosen);
  std::vector<Index> order =
      kd_order(kriging_->geometry().embed(sites_->select_rows(chosen)), std::array{1.0, 1.0, 1.0});
  for (Index& site : order) site = chosen[site];
  TileMatrix factor = factorise_errors(order);

  // A site passes the limit when its standardised error reaches minus its score.
  std::vector<Calibration> calibrations;
  for (const std::vector<double>& all : score_lists) {
    const std::vector<double> scores = values_at(all, order);
    calibrations.emplace_back(*engines_->queue, scores, negated(scores), regions_.draws);
  }
  (settings_.precision == SimulationPrecision::mixed ? draw<Half> : draw<double>)(*engines_->blas, factor,
                                                                                  regions_, calibrations,
                                                                                  *execution_);

  SimulatedSet& report = reports_.back();
  report.sent_bytes = execution_->ranks.sum(factor.sent_bytes());
  if (report.jitter > 1e-6) {
    warnings_.push_back(
        fmt::format("the prediction errors' covariance is singular to rounding; {:g} of each site's variance "
                    "was added as independent noise",
                    report.jitter));
  }
  std::vector<Tails> tails;
  tails.reserve(calibrations.size());
  for (const Calibration& calibration : calibrations)
    tails.push_back(calibration.tails(regions_.alpha(), execution_->ranks));
  return tails;
}

std::vector<double> Simulator::screened_tail(const std::vector<double>& scores) {
  const auto needed = static_cast<std::size_t>(Tails::length(regions_.alpha(), regions_.draws));
  for (Band band(scores, regions_.alpha());; band.widen()) {
    std::vector<double> tail = simulate(band.sites(), {&scores, 1}).front().lowest_passing;
    if (tail.size() == needed || band.has_all()) return tail;
  }
}

std::vector<Tails> Simulator::tails(std::span<const std::vector<double>> score_lists) {
  if (settings_.method == SimulationMethod::full) {
    std::vector<Index> uncertain;
    for (Index i = 0; i < std::ssize(sd_); ++i) {
      if (sd_[i] > 0) uncertain.push_back(i);
    }
    return simulate(uncertain, score_lists);
  }
  // The errors are symmetric, so failing the limit is passing it with the scores negated.
  std::vector<Tails> result;
  for (const std::vector<double>& scores : score_lists) {
    result.push_back({.lowest_passing = screened_tail(scores),
                      .highest_failing = negated(screened_tail(negated(scores)))});
  }
  return result;
}

}  // namespace brink::uq
