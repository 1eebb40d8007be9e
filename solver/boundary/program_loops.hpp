// Loop bodies that evaluate a user's expressions where the clock lives, so that the host need not.
#pragma once

#include "platform/math/program.hpp"
#include "solver/boundary/halo_loops.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/physics/sources.hpp"
#include "solver/state/runge_kutta.hpp"
#include "solver/state/stored_cell.hpp"

namespace brink::solver {

/// Of a block's cells, to the same bits as Grid::centre().
struct CellCentres {
  Point lower{};
  Point spacing{};
  Index3 offset{};

  static CellCentres of(const Grid& grid, const Block& block) {
    CellCentres centres{.offset = block.offset};
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      centres.lower[axis] = grid.lower[axis];
      centres.spacing[axis] = grid.spacing(axis);
    }
    return centres;
  }

  BRINK_PORTABLE Point operator()(const Index3& cell) const {
    Point point;
    unrolled<3>([&]<int D>() {
      point[D] = lower[D] + unfused_product(static_cast<double>(offset[D] + cell[D]) + 0.5, spacing[D]);
    });
    return point;
  }
};

/// A side, or a branch of its condition.
struct BoundaryNode {
  BoundaryKind kind = BoundaryKind::outflow;
  ProgramView where;
  std::array<int, 2> branches{};
  /// rho, the velocities, p and the shares. A given pressure takes the place of the first.
  std::array<ProgramView, most_variables> state;
};

struct ProgrammedSide {
  int side = 0;
  int root = 0;              ///< among the nodes
  double* tables = nullptr;  ///< one for each stage time, laid out as SideRule says
};

/// Which of a step's times to evaluate. The later ones are needed again if they have shortened the step.
enum class Moments { start, later, later_again };

/// A row is a halo cell, and a column is a side at one time.
template <class Eq>
struct TabulateSides {
  Eq equations;
  double gamma;  ///< the largest
  int gas_count;
  Layout layout;
  CellCentres centres;
  WallView walls;
  const BoundaryNode* nodes;
  const ProgrammedSide* sides;
  Clock* clock;
  Moments moments;

  BRINK_PORTABLE void operator()(Index n, Index column) const {
    const bool is_later = moments != Moments::start;
    if ((is_later && !clock->running) || (moments == Moments::later_again && !clock->input.has_outrun))
      return;
    const ProgrammedSide& own = sides[is_later ? column / 2 : column];
    const auto when = is_later ? static_cast<StageTime>(step_middle + column % 2) : step_start;
    const Block halo = layout.beyond(own.side);
    const int axis = own.side / 2;
    if (n >= halo.size()) return;
    const Index3 cell = halo.cell(n);
    const Index3 within = nearest_within(layout, cell, axis);
    if (walls.is_solid(layout.place(within))) return;

    // The first layer decides for the cells behind it, because a wall must mirror a whole stencil.
    const BoundaryNode* node = nodes + own.root;
    while (node->kind == BoundaryKind::conditional) {
      const double holds = node->where(centres(moved(within, axis, outward(own.side))), clock->time_at(when));
      require(!std::isnan(holds));
      node = nodes + node->branches[holds != 0 ? 0 : 1];
    }
    double* const entry = own.tables + Index{when} * (1 + Eq::variables) * halo.size() + n;
    *entry = static_cast<int>(node->kind);
    const double time = node->kind == BoundaryKind::open ? 0 : clock->time_at(when);
    if (node->kind == BoundaryKind::pressure) {
      entry[halo.size()] = node->state[0](centres(cell), time);
      require(is_valid_primitive(entry[halo.size()], Eq::energy, Eq::dimensions));
    } else if (node->kind == BoundaryKind::state || node->kind == BoundaryKind::open) {
      for (int variable = 0; variable < Eq::variables; ++variable) {
        const double value = entry[(1 + variable) * halo.size()] = node->state[variable](centres(cell), time);
        require(is_valid_primitive(value, variable, Eq::dimensions, gas_count));
      }
      const double speed = settle_given_state(equations, gamma, entry + halo.size(), halo.size(), axis);
      if (moments != Moments::later_again) raise_shared(&clock->input.speed_on_device[axis], speed);
    }
  }

  BRINK_PORTABLE void require(bool is_valid) const {
    if (!is_valid) store_shared(&clock->input.is_bad, 1);
  }
};

/// Finds the sources' rates for a stage, and marks where they act.
struct TabulateRates {
  Layout layout;
  CellCentres centres;
  WallView walls;
  Disturbances disturbances;
  std::array<ProgramView, most_rates> programs{};
  std::array<double*, most_rates> tables{};  ///< null for a variable without a rate
  Clock* clock = nullptr;
  StageTime when = step_start;

  BRINK_PORTABLE void operator()(Index x, Index row) const {
    // A step starts where the last one ended.
    if (!clock->running || (when == step_start && clock->has_advanced)) return;
    const Index3 cell = layout.cell_in_row(x, row);
    const Index place = layout.place(cell);
    if (walls.is_solid(place)) return;
    for (int variable = 0; variable <= layout.energy(); ++variable) {
      if (tables[variable] == nullptr) continue;
      const double rate = tables[variable][place] = programs[variable](centres(cell), clock->time_at(when));
      if (!std::isfinite(rate)) store_shared(&clock->input.is_bad, 1);
      if (rate != 0 && disturbances.are_tracked()) disturbances.mark(cell);
    }
  }
};

}  // namespace brink::solver
