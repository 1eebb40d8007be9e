#include "solver/boundary/boundaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "platform/device/loops.hpp"
#include "platform/require.hpp"
#include "solver/boundary/given_states.hpp"
#include "solver/physics/initial_loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

const Boundary& boundary_at(const Problem& problem, int side) {
  return problem.boundaries[side / 2][side % 2];
}

bool needs_table(const Boundary& boundary) {
  return boundary.kind == BoundaryKind::state || boundary.kind == BoundaryKind::conditional;
}

bool is_steady(const Boundary& boundary) {
  return !needs_table(boundary) || (boundary.steady && std::ranges::all_of(boundary.branches, is_steady));
}

/// Fills one side's table at one time.
struct Tabulator {
  const Problem* problem;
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
    if (boundary.kind == BoundaryKind::state) fill_state(boundary.state, chosen);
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

  void fill_state(const StateFunction& state, const std::vector<Index>& chosen) {
    const int dimensions = problem->grid.dimensions;
    const Index size = cells.size();
    double* const values = table + size;
    std::vector<Field> fields(dimensions + 2, Field::zeros(problem->grid, cells));
    for (int variable = 0; variable < dimensions + 2; ++variable)
      evaluate_primitive(state, variable, fields[variable], time);

    const double gamma = problem->gas.gamma;
    double fastest = speed;
    Index first_bad = (dimensions + 2) * size;
#pragma omp parallel for reduction(max : fastest) \
    reduction(min : first_bad) if (std::ssize(chosen) > worth_threads)
    for (const Index n : chosen) {
      for (int variable = 0; variable < dimensions + 2; ++variable) {
        const double value = values[variable * size + n] = fields[variable].values[n];
        if (!is_valid_primitive(value, variable, dimensions))
          first_bad = std::min(first_bad, variable * size + n);
      }
      const double sound_speed = std::sqrt(gamma * values[(dimensions + 1) * size + n] / values[n]);
      raise_to(fastest, std::abs(values[(1 + side / 2) * size + n]) + sound_speed);
      make_conserved(dimensions, gamma, values + n, size);
    }
    if (const auto variable = static_cast<int>(first_bad / size); variable < dimensions + 2)
      refuse_primitive(fields[variable], variable, first_bad % size, owner());
    speed = fastest;
  }

  [[nodiscard]] std::string owner() const {
    return fmt::format("at time {:.6g}, the {} boundary's", time, side_name(side));
  }
};

}  // namespace

Boundaries::Boundaries(const Problem& problem, const Subdomain& subdomain, Queue& queue)
    : problem_(&problem), queue_(&queue) {
  const Layout& layout = subdomain.layout;
  for (int side = 0; side < layout.sides(); ++side) {
    const Boundary& boundary = boundary_at(problem, side);
    const bool steady = is_steady(boundary);
    vary_in_time_ = vary_in_time_ || !steady;
    rules_[side] = {.applies = subdomain.neighbours[side] == no_neighbour, .kind = boundary.kind};
    if (!rules_[side].applies || !needs_table(boundary)) continue;

    const Block halo = layout.beyond(side);
    Store& store = store_of(steady);
    const Index size = (1 + layout.variables()) * halo.size();
    tables_.push_back({.side = side,
                       .cells = {.offset = subdomain.in_grid(halo.offset), .cells = halo.cells},
                       .start = std::ssize(store.values),
                       .size = size,
                       .steady = steady,
                       .time = {NAN, NAN, NAN}});
    store.values.resize(store.values.size() + (steady ? 1 : stage_times) * size);
  }
  for (Store& store : stores_) store.on_device = Buffer<double>(queue, std::ssize(store.values));
}

WaveSpeeds Boundaries::evaluate(StageTime when, double time) {
  WaveSpeeds speeds{};
  for (Table& table : tables_) {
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
    std::vector<Index> all(table.cells.size());
    std::iota(all.begin(), all.end(), 0);
    Tabulator tabulator{.problem = problem_,
                        .side = table.side,
                        .cells = table.cells,
                        .time = time,
                        .table = values_at(when)};
    tabulator.fill(boundary_at(*problem_, table.side), all);
    table.speed[when] = tabulator.speed;
  }
  store.has_changed = true;
  table.time[when] = time;
}

void Boundaries::upload() {
  for (Store& store : stores_) {
    if (std::exchange(store.has_changed, false)) store.on_device.write(store.values);
  }
}

void Boundaries::fill_halos(const System& system, int stage) {
  constexpr std::array<StageTime, stages> time_of{step_start, step_middle, step_middle, step_end};
  for (const Table& table : tables_) {
    rules_[table.side].table = store_of(table.steady).on_device.data() + table.offset(time_of[stage]);
  }
  const Layout& layout = system.layout;
  const unsigned calls = queue_->device() == Device::gpu ? layout.halo : 1;
  for_each_entry(*queue_, 2 * layout.largest_layer() * calls / layout.halo, layout.dimensions,
                 ApplyBoundaries{.system = system, .stage = stage, .rules = rules_, .calls = calls});
}

}  // namespace brink::solver
