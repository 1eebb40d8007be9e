#include "solver/explosions/charge.hpp"

#include <cmath>

#include "brink/explosions.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/places.hpp"
#include "solver/loads/blast_scale.hpp"
#include "solver/problem.hpp"

namespace brink {
namespace solver {
namespace {

// The model's two fitted numbers. They were fitted to Kingery and Bulmash's side-on curves, and to nothing
// else.
constexpr double prompt_share = 0.88;    // of the heat of detonation; the rest comes with the afterburn
constexpr double burning_pace = 0.0085;  // s/kg^(1/3), of the whole ball

constexpr double tnt_density = 1630;
constexpr double air_for_each_kg = 0.74 / 0.232;  // the oxygen that it takes, over air's share of that

/// The gas that can be reached from a cell without leaving a box.
struct Space {
  Block box;
  std::vector<char> is_reached;
  double volume = 0;
  bool has_way_out = false;
  bool goes_on = false;  ///< past the box
};

Space space_around(const Problem& problem, const Index3& home, Index reach,
                   const std::shared_ptr<const CutCells>& known) {
  const Grid& grid = problem.grid;
  Space space{.box = grown({.offset = home}, reach).overlap(grid.whole())};
  const auto cut = cut_cells_over(problem, space.box, known);
  space.is_reached = cells_reached(*cut, space.box, {home}, [](const Index3& /*cell*/) { return true; });
  for (Index n = 0; n < space.box.size(); ++n) {
    if (space.is_reached[n] == 0) continue;
    const Index3 cell = space.box.cell(n);
    const GasVolume* const own = cut->volume(cell);
    space.volume += own != nullptr ? own->size * grid.cell_volume() : volume_of(grid, problem.geometry, cell);
    for (int side = 0; side < 2 * grid.dimensions; ++side) {
      const Index3 next = moved(cell, side / 2, outward(side));
      if (space.box.contains(next) || cut->is_walled(cell, side)) continue;
      const BoundaryKind kind = boundary_at(problem, side).kind;
      if (grid.whole().contains(next)) {
        space.goes_on = true;
      } else if (kind != BoundaryKind::wall && (kind != BoundaryKind::periodic || !problem.solids.empty())) {
        space.has_way_out = true;
      }
    }
  }
  return space;
}

}  // namespace

Detonated detonated(const Burst& charge, double burning_share) {
  return {
      .energy = prompt_share * charge.energy,
      .fuel = burning_share * charge.mass.value_or(0) + (1 - prompt_share) * charge.energy / afterburn_heat};
}

double burning_time(const Problem& problem, int slot) {
  // A line or a sheet of it burns in the time of the ball whose air reaches as far.
  constexpr double air_volume = air_for_each_kg / 1.225;
  const Geometry symmetry = symmetry_of(problem);
  const double sides = symmetry == Geometry::cartesian ? 0.5 : 1;
  double sum = 0;
  double count = 0;
  for (const Burst& burst : problem.bursts) {
    if (!burst.is_tnt || slot_of_charge(problem, burst) != slot) continue;
    const double whole_mass = std::ldexp(burst.energy / energy_of_tnt, mirrors_near(problem, burst));
    sum += std::log(radius_holding(symmetry, sides * whole_mass * air_volume));
    ++count;
  }
  return burning_pace * std::exp(count > 0 ? sum / count : 0) /
         radius_holding(Geometry::spherical, air_volume);
}

double burning_share(const Problem& problem, const Index3& home, double air_density,
                     const std::shared_ptr<const CutCells>& known) {
  if (problem.solids.empty() && has_way_out(problem)) return 1;
  const auto air_needed = [&](const auto& is_counted) {
    double mass = 0;
    for (const Burst& burst : problem.bursts)
      mass += burst.is_tnt && is_counted(burst) ? burst.mass.value_or(0) : 0;
    return mass * air_for_each_kg / air_density;
  };
  const double for_all = air_needed([](const Burst& /*burst*/) { return true; });
  for (Index reach = 8;; reach *= 2) {
    const Space space = space_around(problem, home, reach, known);
    if (space.has_way_out || space.volume >= for_all) return 1;
    if (space.goes_on) continue;
    return std::min(1.0, space.volume / air_needed([&](const Burst& burst) {
                           const Index3 cell = gas_cell_for(problem, burst.at, "a burst", known);
                           return space.box.contains(cell) && space.is_reached[space.box.number(cell)] != 0;
                         }));
  }
}

}  // namespace solver

Burst charge_of(double mass, const Point& at) {
  return {.energy = energy_of_tnt * mass,
          .at = at,
          .mass = mass,
          .volume = mass / solver::tnt_density,
          .is_tnt = true};
}

}  // namespace brink
