#include "solver/boundary/boundaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/device/loops.hpp"
#include "platform/require.hpp"
#include "solver/boundary/incoming_waves.hpp"
#include "solver/problem.hpp"
#include "solver/state/runge_kutta.hpp"
#include "solver/state/stored_cell.hpp"

namespace brink::solver {
namespace {

bool needs_table(const Boundary& boundary) {
  return boundary.kind != BoundaryKind::periodic && boundary.kind != BoundaryKind::wall &&
         boundary.kind != BoundaryKind::outflow;
}

bool is_steady(const Boundary& boundary) {
  return !needs_table(boundary) || boundary.kind == BoundaryKind::open ||
         (boundary.steady && std::ranges::all_of(boundary.branches, is_steady));
}

/// A front is taken to spread from the grid's middle, or from the wall that faces the open side.
double inverse_distance_to_source(const Problem& problem, int axis) {
  const Grid& grid = problem.grid;
  const bool is_radius = problem.geometry != Geometry::cartesian && axis == grid.dimensions - 1;
  const auto is_wall = [](const Boundary& side) { return side.kind == BoundaryKind::wall; };
  const double extent = grid.upper[axis] - (is_radius ? 0 : grid.lower[axis]);
  const double distance =
      is_radius || std::ranges::any_of(problem.boundaries[axis], is_wall) ? extent : extent / 2;
  const bool is_3d = grid.dimensions == 3 || problem.geometry == Geometry::spherical ||
                     problem.geometry == Geometry::axisymmetric;
  return (is_3d ? 1 : 0.5) / distance;
}

/// Fills one side's table at one time.
struct Tabulator {
  const Problem* problem;
  const Medium* medium;
  const Layout* layout;
  int side;
  Block cells;
  double time;
  double* table;
  double speed = 0;

  void fill(const Boundary& boundary, const std::vector<Index>& chosen) {
    if (chosen.empty()) return;
    if (boundary.kind == BoundaryKind::conditional) {
      fill_branches(boundary, chosen);
      return;
    }
    for (const Index n : chosen) table[n] = static_cast<int>(boundary.kind);
    if (boundary.kind == BoundaryKind::state) fill_state(boundary.state, chosen, time, owner());
    if (boundary.kind == BoundaryKind::open)
      fill_state(reference_state(*problem), chosen, 0,
                 fmt::format("beyond {}, the ambient", side_name(side)));
    if (boundary.kind == BoundaryKind::pressure) fill_pressure(boundary.state.p, chosen);
  }

  void fill_pressure(const FieldFunction& function, const std::vector<Index>& chosen) const {
    Field p = Field::zeros(problem->grid, cells);
    function(p, time);
    for (const Index n : chosen) {
      if (!is_positive(p.values[n])) refuse_primitive(*problem, p, problem->grid.dimensions + 1, n, owner());
      table[cells.size() + n] = p.values[n];
    }
  }

  /// The first layer decides for the cells behind it, because a wall must mirror a whole stencil.
  void fill_branches(const Boundary& boundary, const std::vector<Index>& chosen) {
    const int axis = side / 2;
    Block layer = cells;
    layer.offset[axis] = side % 2 == 0 ? -1 : cells.offset[axis];
    layer.cells[axis] = 1;
    Field condition = Field::zeros(problem->grid, layer);
    boundary.where(condition, time);

    std::array<std::vector<Index>, 2> branches;
    for (const Index n : chosen) {
      Index3 cell = cells.cell(n);
      cell[axis] = layer.offset[axis];
      const double holds = condition.values[layer.number(cell)];
      if (std::isnan(holds)) {
        throw InputError(fmt::format("{} condition is not a number at {}", owner(),
                                     describe_position(problem->grid, cell)));
      }
      branches[holds != 0 ? 0 : 1].push_back(n);
    }
    fill(boundary.branches[0], branches[0]);
    fill(boundary.branches[1], branches[1]);
  }

  void fill_state(const StateFunction& state, const std::vector<Index>& chosen, double at_time,
                  const std::string& whose) {
    const int dimensions = problem->grid.dimensions;
    const int variables = layout->variables();
    const Index size = cells.size();
    double* const values = table + size;
    std::vector<Field> fields(variables, Field::zeros(problem->grid, cells));
    for (int variable = 0; variable < variables; ++variable)
      evaluate_primitive(state, variable, fields[variable], at_time);

    double fastest = speed;
    Index first_bad = variables * size;
#pragma omp parallel for reduction(max : fastest) \
    reduction(min : first_bad) if (std::ssize(chosen) > worth_threads)
    for (const Index n : chosen) {
      for (int variable = 0; variable < variables; ++variable) {
        const double value = values[variable * size + n] = fields[variable].values[n];
        if (!is_valid_primitive(value, variable, dimensions, medium->gas_count))
          first_bad = std::min(first_bad, variable * size + n);
      }
      raise_to(fastest, with_equations(*layout, *medium, [&](const auto& equations) {
                 return settle_given_state(equations, medium->largest_gamma(), values + n, size, side / 2);
               }));
    }
    if (const auto variable = static_cast<int>(first_bad / size); variable < variables)
      refuse_primitive(*problem, fields[variable], variable, first_bad % size, whose);
    speed = fastest;
  }

  [[nodiscard]] std::string owner() const {
    return fmt::format("at time {:.6g}, the {} boundary's", time, side_name(side));
  }
};

}  // namespace

Boundaries::Boundaries(const Domain& domain, const WallView& walls, Numbers incoming_waves)
    : problem_(&domain.problem),
      medium_(&domain.medium),
      queue_(&domain.queue()),
      side_queue_(&domain.side_queue()),
      layout_(domain.layout()),
      walls_(walls),
      rings_(domain.rings()),
      incoming_waves_(incoming_waves) {
  bool have_programs = true;
  for (int side = 0; side < layout_.sides(); ++side) {
    const Boundary& boundary = boundary_at(*problem_, side);
    const bool steady = is_steady(boundary);
    vary_in_time_ = vary_in_time_ || !steady;
    have_programs = have_programs && (steady || ProgrammedSides::can_take(*problem_, boundary));
    rules_[side] = {.applies = domain.subdomain.neighbours[side] == no_neighbour,
                    .kind = boundary.kind,
                    .is_solid = bears_weight(*problem_, side),
                    .cells = SideCells::of(layout_, side)};
    if (!rules_[side].applies) continue;
    add_to_loops(side, boundary);
    if (needs_table(boundary)) add_table(domain, side, steady);
  }
  for (Store& store : stores_) store.on_device = Buffer<double>(*queue_, std::ssize(store.values));
  if (vary_in_time_ && have_programs) program_varying_sides(domain);
}

void Boundaries::add_to_loops(int side, const Boundary& boundary) {
  const SideCells& cells = rules_[side].cells;
  if (boundary.kind != BoundaryKind::wall && boundary.kind != BoundaryKind::periodic)
    passable_sides_.add(side, cells);
  if (rules_[side].is_copied()) copied_axes_.add(side / 2, cells);
  if (may_be(boundary, BoundaryKind::open) || may_be(boundary, BoundaryKind::pressure))
    far_sides_.add(side, cells);
}

void Boundaries::add_table(const Domain& domain, int side, bool steady) {
  const Block halo = layout_.beyond(side);
  Store& store = store_of(steady);
  const Index size = (1 + layout_.variables()) * halo.size();
  tables_.push_back({.side = side,
                     .cells = {.offset = domain.subdomain.in_grid(halo.offset), .cells = halo.cells},
                     .start = std::ssize(store.values),
                     .size = size,
                     .steady = steady,
                     .time = {NAN, NAN, NAN}});
  store.values.resize(store.values.size() + (steady ? 1 : stage_times) * size,
                      static_cast<int>(BoundaryKind::outflow));
  for (Index n = 0; n < halo.size(); ++n) {
    if (!domain.solids.is_solid(nearest_within(layout_, halo.cell(n), side / 2)))
      tables_.back().facing_gas.push_back(n);
  }
}

void Boundaries::program_varying_sides(const Domain& domain) {
  Store& varying = store_of(false);
  varying.on_device.write(varying.values);
  std::vector<ProgrammedSide> sides;
  for (const Table& table : tables_) {
    if (!table.steady)
      sides.push_back({.side = table.side, .tables = varying.on_device.data() + table.start});
  }
  programmed_ = std::make_unique<ProgrammedSides>(domain, walls_, std::move(sides));
}

WaveSpeeds Boundaries::evaluate(StageTime when, double time) {
  WaveSpeeds speeds{};
  for (Table& table : tables_) {
    if (!table.steady && vary_on_device()) continue;
    const StageTime own = table.steady ? step_start : when;
    const bool is_known = table.steady ? !std::isnan(table.time[own]) : table.time[own] == time;
    if (!is_known) tabulate(table, own, time);
    raise_to(speeds[table.side / 2], table.speed[own]);
  }
  return speeds;
}

void Boundaries::tabulate(Table& table, StageTime when, double time) {
  Store& store = store_of(table.steady);
  const auto values_at = [&](StageTime which) { return &store.values[table.offset(which)]; };
  table.time[when] = NAN;
  if (table.time[step_end] == time) {  // a step starts where the last one ended
    std::copy_n(values_at(step_end), table.size, values_at(when));
    table.speed[when] = table.speed[step_end];
  } else {
    table.speed[when] = fill(table, time, values_at(when));
  }
  store.has_changed = true;
  table.time[when] = time;
}

/// It returns the speed of the fastest state.
double Boundaries::fill(const Table& table, double time, double* values) const {
  Tabulator tabulator{.problem = problem_,
                      .medium = medium_,
                      .layout = &layout_,
                      .side = table.side,
                      .cells = table.cells,
                      .time = time,
                      .table = values};
  tabulator.fill(boundary_at(*problem_, table.side), table.facing_gas);
  return tabulator.speed;
}

void Boundaries::check_on_host(double time) {
  for (const Table& table : tables_) {
    if (!table.steady && vary_on_device()) fill(table, time, &store_of(false).values[table.start]);
  }
}

void Boundaries::upload() {
  for (Store& store : stores_) {
    if (std::exchange(store.has_changed, false)) store.on_device.write(store.values);
  }
}

void Boundaries::point_to_tables(int stage) {
  for (const Table& table : tables_) {
    rules_[table.side].table = store_of(table.steady).on_device.data() + table.offset(time_of_stage(stage));
  }
}

void Boundaries::advance_incoming_waves(const States& states) {
  if (!incoming_waves_.exist()) return;
  point_to_tables(0);
  std::array<double, 3> inverse_distance{};
  for (int axis = 0; axis < layout_.dimensions; ++axis)
    inverse_distance[axis] = inverse_distance_to_source(*problem_, axis);
  with_equations(layout_, *medium_, [&]<class Eq>(const Eq& equations) {
    for_each_entry(*queue_, far_sides_.most_cells, far_sides_.count,
                   AdvanceIncomingWaves<Eq>{.states = states,
                                            .walls = walls_,
                                            .rings = rings_,
                                            .equations = equations,
                                            .gamma = problem_->gas.gamma,
                                            .rules = rules_,
                                            .sides = far_sides_.numbers,
                                            .inverse_distance = inverse_distance,
                                            .waves = incoming_waves_.as<typename Eq::Real>()});
  });
}

void Boundaries::check_sides(const States& states, bool is_start) const {
  if (layout_.dimensions < 3 || !problem_->time.retry) return;
  with_equations(layout_, *medium_, [&]<class Eq>(const Eq& equations) {
    const Index runs = divide_up(passable_sides_.most_cells, CheckSides<Eq>::run);
    reduce_columns(*queue_, CheckSides<Eq>::run, runs * passable_sides_.count,
                   CheckSides<Eq>{equations, states, is_start, rules_, passable_sides_.numbers, runs});
  });
}

void Boundaries::fill_halos(const States& states, const Disturbances& disturbances, int stage) {
  point_to_tables(stage);
  with_equations(layout_, *medium_, [&]<class Eq>(const Eq& equations) {
    const auto copy = [&](Queue& queue) {
      const int calls = queue.device() == Device::gpu ? layout_.halo : 1;
      for_each_entry(queue, 2 * copied_axes_.most_cells * calls, copied_axes_.count,
                     ApplyBoundaries<Eq>{.states = states,
                                         .disturbances = disturbances,
                                         .stage = stage,
                                         .rules = rules_,
                                         .axes = copied_axes_.numbers,
                                         .calls = calls});
    };
    if (far_sides_.count == 0) return copy(*queue_);
    at_once(*side_queue_, copy, *queue_, [&](Queue& queue) {
      for_each_entry(queue, far_sides_.most_cells, far_sides_.count,
                     FillFarField<Eq>{.states = states,
                                      .disturbances = disturbances,
                                      .walls = walls_,
                                      .equations = equations,
                                      .gamma = problem_->gas.gamma,
                                      .stage = stage,
                                      .rules = rules_,
                                      .sides = far_sides_.numbers,
                                      .incoming_waves = incoming_waves_.as<typename Eq::Real>()});
    });
  });
}

}  // namespace brink::solver
