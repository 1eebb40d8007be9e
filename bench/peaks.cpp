#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "bench/bench.hpp"
#include "brink/solids.hpp"
#include "brink/solver/simulation.hpp"
#include "geometry/mesh/prisms.hpp"
#include "solver/problem.hpp"

namespace brink::bench {
namespace {

constexpr double ambient_p = 101325;

struct Building {
  Point centre;  ///< of its floor
  Point size;
  double degrees = 0;

  /// From its own axes to the grid's, or with a sign of -1 back.
  [[nodiscard]] Point turned(const Point& way, double sign = 1) const {
    const double angle = sign * degrees * std::numbers::pi / 180;
    return {way[0] * std::cos(angle) - way[1] * std::sin(angle),
            way[0] * std::sin(angle) + way[1] * std::cos(angle), way[2]};
  }
  [[nodiscard]] bool covers(const Point& point) const {
    const Point own = turned({point[0] - centre[0], point[1] - centre[1], 0}, -1);
    return std::abs(own[0]) < size[0] / 2 && std::abs(own[1]) < size[1] / 2;
  }
  [[nodiscard]] Point place(const Point& way) const {
    const Point along = turned(way);
    return {centre[0] + along[0], centre[1] + along[1], along[2]};
  }
  /// It reaches into the ground.
  [[nodiscard]] std::shared_ptr<const Shape> shape() const {
    Ring outline;
    for (const auto& [x, y] : {MapPoint{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}) {
      const Point corner = place({x * size[0], y * size[1], 0});
      outline.push_back({corner[0], corner[1]});
    }
    std::vector<Triangle> triangles;
    geometry::add_prism({outline}, -1, size[2], triangles);
    return mesh_shape(std::move(triangles));
  }
};

/// These were chosen before the recovery was fitted, and had no part in that.
struct Site {
  const char* name;
  Point upper;
  Burst burst;
  double end;
  std::vector<Building> buildings;
};

std::vector<Site> sites() {
  return {{.name = "a vessel among turned sheds",
           .upper = {14, 14, 4},
           .burst = {.energy = 1.5e6, .at = {6.3, 7.2, 0}, .mass = 7.5, .radius = 0.46},
           .end = 0.042,
           .buildings = {{{10.4, 8.1}, {2, 3.5, 2.2}, 25},
                         {{5.5, 11.3}, {3.6, 1.6, 1.7}, -12},
                         {{2.3, 5.2}, {1.8, 2.6, 2.6}, 40},
                         {{8, 2.9}, {3, 1.5, 1.4}, 63}}},
          {.name = "a charge in a street",
           .upper = {36, 24, 9},
           .burst = {.energy = 2e7, .at = {8, 11, 0}, .mass = 4.4, .radius = 0.09},
           .end = 0.11,
           .buildings = {{{8, 18.2}, {11, 5.3, 6.1}},
                         {{21.3, 18.2}, {10, 5.3, 4.4}},
                         {{9.5, 4.1}, {13, 5, 5.2}},
                         {{24.6, 4.1}, {9, 5, 3.3}},
                         {{32.2, 11.4}, {3.1, 7, 5.5}}}}};
}

/// Every third is on a facade, and the others are within 2 m of the ground.
std::vector<Point> gauges_on(const Site& site) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the gauges must be the same each time
  const auto between = [&](double low, double high) {
    return std::lerp(low, high, static_cast<double>(random() >> 11U) * 0x1p-53);
  };
  std::vector<Point> gauges;
  while (gauges.size() < 300) {
    Point gauge{between(0.06, 0.94) * site.upper[0], between(0.06, 0.94) * site.upper[1], between(0, 2)};
    if (gauges.size() % 3 == 0) {
      const Building& building = site.buildings[random() % site.buildings.size()];
      const std::size_t across = random() % 2;
      Point way{0, 0, between(0.05, 0.85) * building.size[2]};
      way[across] = std::copysign(building.size[across] / 2 + 1e-3, between(-1, 1));
      way[1 - across] = between(-0.42, 0.42) * building.size[1 - across];
      gauge = building.place(way);
    }
    if (std::ranges::none_of(site.buildings, [&](const Building& one) { return one.covers(gauge); }))
      gauges.push_back(gauge);
  }
  return gauges;
}

struct Fineness {
  Index resolution;
  Index order = 5;
};

std::vector<Gauge> loads_on(const Site& site, const Fineness& fineness, const Execution& execution) {
  Problem problem{.grid = {.dimensions = 3, .upper = site.upper},
                  .initial = solver::uniform_state(1.225, ambient_p),
                  .scheme = Scheme::for_shocks(),
                  .time = TimeSettings::automatic(site.end),
                  .probes = gauges_on(site),
                  .bursts = {site.burst}};
  problem.scheme.order = static_cast<int>(fineness.order);
  const double spacing =
      std::cbrt(2 * site.burst.energy / ambient_p) / static_cast<double>(fineness.resolution);
  for (int axis = 0; axis < 3; ++axis) {
    problem.grid.cells[axis] = std::max<Index>(5, std::lround(site.upper[axis] / spacing));
    problem.boundaries[axis] = {
        {{.kind = axis == 2 ? BoundaryKind::wall : BoundaryKind::open}, {.kind = BoundaryKind::open}}};
  }
  for (const Building& building : site.buildings)
    problem.solids.push_back({fmt::format("building {}", problem.solids.size()), building.shape()});
  Simulation simulation(problem, {.device = execution.device});
  simulation.advance();
  return simulation.gauges().probes;
}

struct Compared {
  const char* name;
  Quantity best;
  Quantity low;
  Quantity high;
};

std::vector<Cell> comparison(const std::vector<Gauge>& found, const std::vector<Gauge>& reference,
                             const Compared& load) {
  std::vector<double> ratios;
  std::vector<double> widths;
  double held = 0;
  for (std::size_t n = 0; n < reference.size(); ++n) {
    const double truth = reference[n].loads.at(load.best);
    const double best = found[n].loads.at(load.best);
    const double low = found[n].loads.at(load.low);
    const double high = found[n].loads.at(load.high);
    ratios.push_back(best / truth);
    widths.push_back(best > 0 ? (high - low) / best : HUGE_VAL);
    held += low <= truth && truth <= high ? 1 : 0;
  }
  std::ranges::sort(ratios);
  std::ranges::sort(widths);
  const std::size_t count = ratios.size();
  const auto within = [&](double error) {
    const auto is_near = [&](double ratio) { return std::abs(ratio - 1) <= error; };
    return static_cast<double>(std::ranges::count_if(ratios, is_near)) / static_cast<double>(count);
  };
  return {load.name,
          ratios[count / 20],
          ratios[count / 2],
          ratios[count - 1 - count / 20],
          within(0.1),
          within(0.05),
          held / static_cast<double>(count),
          widths[count / 2]};
}

/// The last is the reference.
std::vector<Fineness> trials_for(const Settings& settings) {
  if (settings.quick) return {{3}, {6}};
  if (settings.execution.device == Device::cpu) return {{3}, {6}, {12}, {12, 7}, {12, 9}, {30}};
  return {{3}, {6}, {12}, {24}, {40}, {40, 7}, {40, 9}, {80}};
}

}  // namespace

Results peaks(const Settings& settings) {
  using enum Quantity;
  const std::vector<Fineness> trials = trials_for(settings);
  Result result{.name = "peaks",
                .caption = fmt::format(
                    "The loads at 300 gauges over those at a resolution of {}: their 5%, 50% and 95% "
                    "points, the shares within 10% and 5%, and the share whose range holds",
                    trials.back().resolution),
                .columns = {"site", "resolution", "order", "load", "low", "median", "high", "within_10",
                            "within_5", "range_holds", "median_width"}};
  const std::vector<Site> all = sites();
  for (const Site& site : std::span(all).first(settings.quick ? 1 : all.size())) {
    const std::vector<Gauge> reference = loads_on(site, trials.back(), settings.execution);
    for (const Fineness& trial : std::span(trials).first(trials.size() - 1)) {
      const std::vector<Gauge> found = loads_on(site, trial, settings.execution);
      for (const Compared& load : {Compared{"peak_overpressure", peak_overpressure, peak_low, peak_high},
                                   Compared{"impulse", impulse, impulse_low, impulse_high}}) {
        std::vector<Cell>& row = result.rows.emplace_back();
        row = {site.name, trial.resolution, trial.order};
        std::ranges::copy(comparison(found, reference, load), std::back_inserter(row));
      }
    }
    settings.execution.report("trying sites",
                              static_cast<double>(&site - all.data() + 1) / static_cast<double>(all.size()));
  }
  return {result};
}

}  // namespace brink::bench
