#include "solver/bursts/clipping.hpp"

#include <algorithm>
#include <cmath>

#include "brink/solver/simulation.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"
#include "solver/start/initial_state.hpp"

namespace brink::solver {
namespace {

/// Between these numbers of cells in a pulse's length, the history of a cell takes over.
constexpr double coarse_resolution = 12;
constexpr double fine_resolution = 30;
/// A pulse beside a wall or across the axes loses more than one along a radius.
constexpr double off_the_radius = 1.1;
/// In a pulse's lengths. Beyond it the shock is weak, and theory follows it.
constexpr double weak_radius = 6;
/// The comparison goes no farther than this from where the case's grid took over.
constexpr double most_cells = 1024;

struct TrueLoads {
  double peak;
  double impulse;
  double suction;

  [[nodiscard]] TrueLoads leaning(double by) const { return {by * peak, by * impulse, by * suction}; }
};

/// Past the anchor, the wave spreads as sound does, and its shock eats into it, as weak-shock theory says.
TrueLoads loads_at(const RadialRun& fine, double gamma, double anchor, double radius) {
  const auto known = [&](Quantity quantity) { return fine.memory_at(quantity, std::min(radius, anchor)); };
  const TrueLoads near{known(Quantity::peak_overpressure), known(Quantity::impulse),
                       known(Quantity::peak_suction)};
  if (radius <= anchor) return near;
  double spreading = 1;
  double path = radius - anchor;  // weighted by the spreading
  if (fine.geometry() == Geometry::spherical) {
    spreading = anchor / radius;
    path = anchor * std::log(radius / anchor);
  } else if (fine.geometry() == Geometry::cylindrical) {
    spreading = std::sqrt(anchor / radius);
    path = 2 * (anchor / spreading - anchor);
  }
  const GasState& gas = fine.still_gas();
  const double thickness = sound_speed_of(gas, gamma) * 2 * near.impulse / near.peak;
  const double eaten = std::sqrt(1 + (gamma + 1) / (2 * gamma) * near.peak / gas.p * path / thickness);
  return {spreading * near.peak / eaten, spreading * near.impulse, spreading * near.suction};
}

/// Weighted sums over the cells whose crests come at about one time. Each term is relative to the true load.
struct Shortfall {
  double weight = 0;
  double missing = 0;  ///< from the highest overpressure
  double found = 0;    ///< to be missing, by the cell's history
  double impulse = 0;
  double suction = 0;

  [[nodiscard]] Loss loss(double share) const {
    const double factor = std::clamp(missing / found, 0.3, 1e3) * off_the_radius;
    return {.peak = std::lerp(1.0, factor, share),
            .impulse = share * std::max(impulse, 0.0) / (factor * found),
            .suction = std::lerp(1.0, std::clamp(weight / suction, 1.0, 1e3), share)};
  }
};

RadialRun run_of_deposit(const Problem& problem, const Burst& deposit, double radius) {
  const Index3 cell = cell_holding(problem.grid, deposit.at);
  const Surroundings around{.centre = deposit.at,
                            .mirrors = mirrors_near(problem, deposit),
                            .clearance = 2 * largest_spacing(problem.grid),
                            .gas = state_at(problem, problem.initial, cell),
                            .reference_p = reference_pressure(problem, cell)};
  return {problem, {.energy = deposit.energy, .mass = 0, .radius = radius}, around, {}, {}};
}

}  // namespace

Clipping::Clipping(const Problem& problem, const BurstStart* start, const Execution& execution)
    : recovery_{.order = problem.scheme.order, .flame_doubt = flame_doubt(problem)} {
  const Grid& grid = problem.grid;
  for (int axis = 0; axis < grid.dimensions; ++axis) recovery_.spacing[axis] = grid.spacing(axis);
  const bool has_loads = std::ranges::any_of(remembered_quantities(problem), is_load) ||
                         !problem.probes.empty() || (problem.keeps_history && !problem.solids.empty());
  const std::optional<ShortestBlast> shortest = has_loads ? shortest_blast(problem) : std::nullopt;
  if (!shortest) return;
  const Burst burst = blasts_of(problem)[shortest->number];
  recovery_.resolution = recovery_resolution(problem);
  const double length = recovery_.resolution * largest_spacing(grid);
  const bool is_cloud = !problem.deposit && shortest->number >= problem.bursts.size();
  if (recovery_.resolution >= fine_resolution || is_cloud) return;

  const double way = 1.5 * distance_to_farthest_corner(grid, burst.at);  // for echoes
  if (problem.deposit) {
    compare(problem, run_of_deposit(problem, burst, burst.radius),
            run_of_deposit(problem, burst, radius_on(grid, *problem.deposit)), length, way);
    return;
  }
  const RadialRun run =
      start != nullptr ? start->run(shortest->number) : BurstStart(problem, execution).run(shortest->number);
  compare(problem, run, run, length, way);
}

void Clipping::compare(const Problem& problem, RadialRun fine, RadialRun coarse, double length, double way) {
  constexpr double margin = 16;  // cells, in which the last pulse ends
  const double gamma = problem.gas.gamma;
  const double spacing = largest_spacing(problem.grid);
  const double crossing = spacing / sound_speed_of(fine.still_gas(), gamma);
  const double handover = coarse.front();
  const double first = std::floor(handover / spacing) + 2;  // the cells before see only part of a rise
  const double followed = std::clamp(std::ceil(way / spacing) - first, margin, most_cells);
  recovery_.first_time = coarse.time();
  recovery_.time_step = crossing;

  const double anchor =
      std::min(std::max(weak_radius * length, fine.front() - 2 * length), (first + followed) * spacing);
  fine.make_room(anchor + 2 * length, length / 32);
  while (fine.has_room()) {
    fine.take_stretch(1.25, HUGE_VAL);
    fine.cool_fireball();
  }
  Scheme scheme = problem.scheme;
  scheme.precision = Precision::fp64;
  scheme.state = StatePrecision::fp64;
  scheme.positivity = true;
  const double cells = first + followed + 2 * margin;
  coarse.follow_on({.cells = {static_cast<Index>(cells), 1, 1}, .upper = {cells * spacing, 1, 1}}, scheme,
                   coarse.time() + (followed + margin) * crossing);

  // The coarsest grids lose more where the front meets a wall within a few cells, while it is still strong.
  const double cramped = problem.deposit ? 0 : std::clamp((6 - handover / spacing) / 2, 0.0, 2.0);
  const double lean = 1 + cramped * std::clamp(1 / recovery_.resolution - 1 / coarse_resolution, 0.0, 0.3);
  std::vector<Shortfall> sums(static_cast<std::size_t>(followed + margin));
  for (auto n = static_cast<Index>(first); n < static_cast<Index>(first + followed); ++n) {
    const double radius = (static_cast<double>(n) + 0.5) * spacing;
    const auto seen = [&](Quantity quantity) { return coarse.memory_at(quantity, radius); };
    const TrueLoads truth = loads_at(fine, gamma, anchor, radius).leaning(lean);
    const double highest = seen(Quantity::peak_p) - fine.still_gas().p;
    const double found = seen(Quantity::peak_overpressure) - highest;
    if (!(found > 0.02 * highest) || !(truth.peak > 0)) continue;
    const double place =
        (seen(Quantity::time_of_peak) - recovery_.first_time) / crossing + recovery_.watched_cells();
    for (auto k = std::max<Index>(0, std::lround(place) - 2);
         k < std::min(std::ssize(sums), std::lround(place) + 3); ++k) {
      const double weight = std::max(0.0, 2 - std::abs(static_cast<double>(k) - place));
      Shortfall& sum = sums[k];
      sum.weight += weight;
      sum.missing += weight * (truth.peak - highest) / truth.peak;
      sum.found += weight * found / truth.peak;
      sum.impulse += weight * (truth.impulse - seen(Quantity::impulse)) / truth.peak;
      sum.suction += weight * (truth.suction > 0 ? seen(Quantity::peak_suction) / truth.suction : 1);
    }
  }
  const auto has_cells = [](const Shortfall& sum) { return sum.weight > 0; };
  auto latest = std::ranges::find_if(sums, has_cells);
  if (latest == sums.end()) return;
  const double share =
      std::min(1.0, (fine_resolution - recovery_.resolution) / (fine_resolution - coarse_resolution));
  for (auto sum = sums.begin(); sum != sums.end(); ++sum) {
    if (has_cells(*sum)) latest = sum;
    losses_.push_back(latest->loss(share));
  }
}

Recovery Clipping::recovery() const {
  Recovery whole = recovery_;
  whole.losses = losses_.data();
  whole.loss_count = std::ssize(losses_);
  return whole;
}

}  // namespace brink::solver
