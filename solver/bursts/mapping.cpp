#include "solver/bursts/mapping.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "brink/solver/simulation.hpp"
#include "platform/device/loops.hpp"
#include "platform/in_parallel.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/problem.hpp"
#include "solver/start/initial_state.hpp"

namespace brink::solver {
namespace {

/// The radial run's excess of mass, momentum, energy and fuel, as a cell at some distance from the centre
/// holds it.
class ShellMeans {
 public:
  ShellMeans(const RadialRun& run, const Grid& grid) : shells_(run.excess_in_shells()), grid_(&grid) {
    const double spacing = largest_spacing(grid);
    is_ball_ = run.front() < 2 * spacing;
    reach_ = is_ball_ ? radius_on(grid, {.radius = run.front() + spacing / 2}) : run.front() + spacing / 2;
  }

  /// No cell whose centre is farther away holds any.
  [[nodiscard]] double reach() const { return reach_; }

  /// A front of under two cells has no shape to keep, and fills a ball evenly.
  [[nodiscard]] Shells::Values at(const Point& away) const {
    const Point widths{grid_->spacing(0), grid_->spacing(1), grid_->spacing(2)};
    const Shell shell = is_ball_ ? Shell{0, reach_} : shell_like_box(away, widths, grid_->dimensions);
    Shells::Values means = shells_.mean_between(shell.inner, shell.outer);
    if (is_ball_ || distance_between(away, {}) == 0) means[1] = 0;
    return means;
  }

 private:
  Shells shells_;
  const Grid* grid_;
  bool is_ball_ = false;
  double reach_ = 0;
};

/// The cells that a burst has reached, and what it brings to each. Every rank finds them all, so that their
/// sums do not depend on the ranks.
struct Footprint {
  Block box;
  std::shared_ptr<const CutCells> cut;  ///< null without solids
  std::vector<char> is_reached;
  std::vector<Shells::Values> excess;
};

Point offset_of(const Grid& grid, const Index3& cell, const Point& centre) {
  const Point at = grid.centre(cell);
  return {at[0] - centre[0], at[1] - centre[1], at[2] - centre[2]};
}

Footprint footprint_of(const Problem& problem, const Surroundings& around, const RadialRun& run) {
  const Grid& grid = problem.grid;
  const ShellMeans means(run, grid);
  const double reach =
      std::max(means.reach(), 1.001 * distance_between(grid.centre(around.home), around.centre));
  Footprint print{.box = cells_within(grid, around, reach)};
  const Index size = print.box.size();
  print.is_reached.resize(size);
  print.excess.resize(size);
#pragma omp parallel for if (size > worth_threads)
  for (Index n = 0; n < size; ++n) {
    const Point away = offset_of(grid, print.box.cell(n), around.centre);
    print.is_reached[n] = distance_between(away, {}) < reach ? 1 : 0;
    if (print.is_reached[n] != 0) print.excess[n] = means.at(away);
  }
  if (around.cut) print.cut = cut_cells_over(problem, print.box, around.cut);
  // A front that is wider than its room must not appear behind a wall.
  if (around.cut && reach > around.clearance) {
    print.is_reached = cells_reached(*print.cut, print.box, {around.home}, [&](const Index3& cell) {
      return print.is_reached[print.box.number(cell)] != 0;
    });
  }
  return print;
}

/// Scales the energy and the fuel to the burst's, and makes up the mass where there is most of both.
void balance(const Problem& problem, const RadialRun::Contents& burst, double rho, Footprint& print) {
  const auto room_in = [&](const Shells::Values& excess) { return (rho + excess[0]) * std::abs(excess[2]); };
  double mass = 0;
  double energy = 0;
  double lacking = 0;  // where the blast has emptied the cells, which can give no more
  double room = 0;
  double fuel = 0;
  for (Index n = 0; n < print.box.size(); ++n) {
    if (print.is_reached[n] == 0) continue;
    const GasVolume* const cut = print.cut ? print.cut->volume(print.box.cell(n)) : nullptr;
    const double volume = cut != nullptr ? cut->size * problem.grid.cell_volume()
                                         : volume_of(problem.grid, problem.geometry, print.box.cell(n));
    mass += print.excess[n][0] * volume;
    energy += print.excess[n][2] * volume;
    lacking += std::max(-print.excess[n][2], 0.0) * volume;
    fuel += print.excess[n][3] * volume;
    room += room_in(print.excess[n]) * volume;
  }
  if (!(energy > 0)) return;  // it is lost to rounding beside that of the gas
  for (Shells::Values& excess : print.excess) {
    excess[0] += (burst.mass - mass) * room_in(excess) / room;
    if (excess[2] > 0) excess[2] *= (burst.energy + lacking) / (energy + lacking);
    if (fuel > 0) excess[3] *= burst.fuel / fuel;
  }
}

/// The excess is as seen from the gas, which may move.
Conserved<3> with_excess(const Conserved<3>& q, const Shells::Values& excess, const Point& away, double rho) {
  const double distance = distance_between(away, {});
  Conserved<3> sum{q[0] * (1 + excess[0] / rho)};
  double own_energy = q[4] + excess[2];
  for (int axis = 0; axis < 3; ++axis) own_energy -= 0.5 * square(q[1 + axis]) / q[0];
  const double fastest = std::sqrt(1.98 * sum[0] * std::max(own_energy, 0.0));
  const double momentum = std::clamp(excess[1], -fastest, fastest);
  sum[4] = own_energy;
  for (int axis = 0; axis < 3; ++axis) {
    const double wind = q[1 + axis] / q[0];
    const double own = distance > 0 ? momentum * away[axis] / distance : 0;
    sum[1 + axis] = sum[0] * wind + own + 0.0;
    sum[4] += wind * (0.5 * sum[0] * wind + own);
  }
  return sum;
}

}  // namespace

void map_burst(const Burst& burst, const Surroundings& around, const RadialRun& run, const Domain& domain,
               Numbers state) {
  const Grid& grid = domain.problem.grid;
  Footprint print = footprint_of(domain.problem, around, run);
  const Block own = print.box.overlap(domain.subdomain.block);
  if (own.size() == 0) return;
  balance(domain.problem, run.contents(), around.gas.rho, print);
  const auto for_each_reached = [&](const auto& change) {
#pragma omp parallel for if (own.size() > worth_threads)
    for (Index n = 0; n < own.size(); ++n) {
      const Index in_print = print.box.number(own.cell(n));
      if (print.is_reached[in_print] != 0) change(n, in_print, offset_of(grid, own.cell(n), around.centre));
    }
  };

  const Layout& layout = domain.layout();
  const auto slot_of = [&](int variable) { return variable > grid.dimensions ? 4 : variable; };
  std::vector<std::vector<double>> values(layout.variables());
  for (int v = 0; v < layout.variables(); ++v) values[v] = domain.read(own, state + v * layout.size);
  const Medium& medium = domain.medium;
  const int first_carried = layout.energy() + 1;
  const int fuel = burst.is_tnt ? first_carried + slot_of_charge(domain.problem, burst) : 0;
  const HotAir<double> air(medium.gamma, medium.is_hot && !burst.is_tnt);
  for_each_reached([&](Index n, Index in_print, const Point& away) {
    Conserved<3> before{};
    for (int v = 0; v < first_carried; ++v) before[slot_of(v)] = values[v][n];
    const Conserved<3> q = with_excess(before, print.excess[in_print], away, around.gas.rho);
    for (int v = 0; v < first_carried; ++v) values[v][n] = q[slot_of(v)];
    for (int slot = 0; slot < medium.first_of_charges; ++slot)
      values[first_carried + slot][n] *= q[0] / before[0];
    if (burst.is_tnt) values[fuel][n] += print.excess[in_print][3];
    // The ideal gas of any other burst keeps its pressure in air that may be hot.
    values[layout.energy()][n] += q[0] * air.stored(to_primitive<3>(q, medium.gamma).p / q[0]);
  });
  for (int v = 0; v < layout.variables(); ++v) domain.write(own, values[v], state + v * layout.size);
}

void map_memories(const FirstFront& front, const Surroundings& around, const Domain& domain,
                  const Memories& memories) {
  const Grid& grid = domain.problem.grid;
  const Block own = cells_within(grid, around, front.reach()).overlap(domain.subdomain.block);
  if (own.size() == 0) return;
  std::map<Quantity, std::vector<double>> fields;
  MemoryArrays<> arrays{};
  for (const Quantity quantity : remembered_quantities(domain.problem)) {
    if (quantity != Quantity::incoming_wave)
      arrays[row_of(quantity)] = (fields[quantity] = domain.read(own, memories.array(quantity))).data();
  }
  if (fields.empty()) return;
  in_parallel(own.cells[1] * own.cells[2], [&](Index row) {
    for (Index n = row * own.cells[0]; n < (row + 1) * own.cells[0]; ++n)
      front.give(arrays, n, grid.centre(own.cell(n)), own.cell(n), true);
  });
  for (const auto& [quantity, values] : fields) domain.write(own, values, memories.array(quantity));
}

}  // namespace brink::solver
