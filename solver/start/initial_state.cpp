#include "solver/start/initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/lattice.hpp"
#include "platform/device/loops.hpp"
#include "platform/math/programmed_function.hpp"
#include "platform/require.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/places.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"
#include "solver/start/initial_loops.hpp"

namespace brink::solver {
namespace {

/// For each of the block's cells, whether a deposit gets there without passing a wall. It is empty if there
/// are no solids, or if the deposit's centre has no gas to start from.
std::vector<char> reach_of(const Deposit& deposit, const Domain& domain) {
  const Problem& problem = domain.problem;
  const Grid& grid = problem.grid;
  if (problem.solids.empty() || geometry::standpoints(grid, problem.solids, deposit.at).empty()) return {};
  const geometry::Lattice lattice(grid);
  const double radius = radius_on(grid, deposit);
  const Index3 home = cell_holding(grid, deposit.at);
  Block box;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const auto cells =
        static_cast<Index>(std::min(radius / grid.spacing(axis) + 3, static_cast<double>(grid.cells[axis])));
    box.offset[axis] =
        is_periodic(problem, axis) ? home[axis] - cells : std::max<Index>(home[axis] - cells, 0);
    box.cells[axis] = (is_periodic(problem, axis) ? home[axis] + cells
                                                  : std::min(home[axis] + cells, grid.cells[axis] - 1)) +
                      1 - box.offset[axis];
  }
  const std::shared_ptr<const CutCells> cut = cut_cells_over(problem, box, domain.solids.cut_cells());
  std::vector<Index3> starts;
  for (const Standpoint& side : standpoints_at(problem, deposit.at, "the deposit", cut)) {
    Index3& start = starts.emplace_back(side.cell);
    for (int axis = 0; axis < 3; ++axis) {  // the copy that lies nearest, across a periodic side
      const Index away = start[axis] - home[axis];
      if (is_periodic(problem, axis) && 2 * std::abs(away) > grid.cells[axis])
        start[axis] += away > 0 ? -grid.cells[axis] : grid.cells[axis];
    }
  }
  const std::vector<char> in_box = cells_reached(*cut, box, starts, [&](const Index3& cell) {
    return distance_between(grid.centre(cell), deposit.at) < radius;
  });
  const Block& block = domain.subdomain.block;
  std::vector<char> is_reached(block.size());
  for (Index n = 0; n < box.size(); ++n) {
    const Index3 cell = lattice.wrapped(box.cell(n));
    if (in_box[n] != 0 && block.contains(cell)) is_reached[block.number(cell)] = 1;
  }
  return is_reached;
}

/// The state still holds the shares.
void check_sum_of_gases(const Domain& domain, Numbers state, std::string_view owner) {
  const Layout& layout = domain.layout();
  const Block& block = domain.subdomain.block;
  const std::vector<double> first = domain.read(block, state + (layout.energy() + 1) * layout.size);
  const std::vector<double> second = domain.read(block, state + (layout.energy() + 2) * layout.size);
  for (Index n = 0; n < block.size(); ++n) {
    if (first[n] + second[n] > 1 + 1e-6 && !domain.solids.is_solid(layout.interior().cell(n)))
      throw InputError(
          fmt::format("{} shares of the gases sum to {:g} at {}, which is more than all of the mass", owner,
                      first[n] + second[n], describe_position(domain.problem.grid, block.cell(n))));
  }
}

}  // namespace

double radius_on(const Grid& grid, const Deposit& deposit) {
  double diagonal_squared = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) diagonal_squared += square(grid.spacing(axis));
  return std::max(deposit.radius, 0.75 * std::sqrt(diagonal_squared));
}

StateLoader::StateLoader(const Domain& domain, double* scratch) : domain_(&domain), scratch_(scratch) {}

void StateLoader::load_state(const StateFunction& function, double time, std::string_view owner,
                             Numbers state) {
  const Layout& layout = domain_->layout();
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const std::optional<double> constant = constant_of(function_of(function, variable, layout.dimensions));
    if (constant && is_valid_primitive(*constant, variable, layout.dimensions, domain_->medium.gas_count)) {
      for_each_entry(
          domain_->queue(), layout.cells[0], layout.rows(),
          Scatter{.layout = layout, .array = state + variable * layout.size, .for_all = *constant});
      continue;
    }
    const auto evaluate = [&](Field& field) {
      evaluate_primitive(function, variable, field, time);
      const Index size = field.block.size();
      Index first_bad = size;
#pragma omp parallel for reduction(min : first_bad) if (size > worth_many_threads)
      for (Index n = 0; n < size; ++n) {
        if (!is_valid_primitive(field.values[n], variable, layout.dimensions, domain_->medium.gas_count) &&
            !domain_->solids.is_solid(layout.interior().cell(n)))
          first_bad = std::min(first_bad, n);
      }
      if (first_bad < size) refuse_primitive(domain_->problem, field, variable, first_bad, owner);
    };
    load(evaluate, state + variable * layout.size);
  }
  if (domain_->medium.gas_count > 1) check_sum_of_gases(*domain_, state, owner);
  with_equations(layout, domain_->medium, [&]<class Eq>(const Eq& equations) {
    for_each_entry(domain_->queue(), layout.cells[0], layout.rows(),
                   MakeConserved<Eq>{layout, equations, state});
  });
}

void add_deposit(const Domain& domain, const WallView& walls, Numbers state) {
  const Deposit deposit = domain.problem.deposit.value_or(Deposit{});
  const Layout& layout = domain.layout();
  const Grid& grid = domain.problem.grid;
  const Buffer<double> row_sums(domain.queue(), layout.rows());
  const Buffer<char> is_reached(domain.queue(), reach_of(deposit, domain));
  SpreadDeposit spread{.layout = layout,
                       .offset = domain.subdomain.block.offset,
                       .lower = grid.lower,
                       .at = deposit.at,
                       .radius = radius_on(grid, deposit),
                       .taper = grid.smallest_spacing(),
                       .rings = domain.rings(),
                       .walls = walls,
                       .is_reached = is_reached.data(),
                       .energy = state + layout.energy() * layout.size,
                       .row_sums = row_sums.data()};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    spread.spacing[axis] = grid.spacing(axis);
    spread.period[axis] = is_periodic(domain.problem, axis) ? grid.upper[axis] - grid.lower[axis] : 0;
  }
  if (domain.problem.geometry != Geometry::cartesian) {
    const Index3 outermost =
        cell_holding(grid, {deposit.at[0] + spread.radius, deposit.at[1] + spread.radius});
    spread.unit_volume = ring_at(grid, domain.problem.geometry, outermost[grid.dimensions - 1]).volume;
  }
  reduce_columns(domain.queue(), layout.cells[0], layout.rows(), spread);
  const std::vector<double> sums = row_sums.to_host();
  const double total = domain.ranks.sum(std::reduce(sums.begin(), sums.end()));
  require(total > 0, "the deposit lies outside the grid{}",
          domain.problem.solids.empty()
              ? ""
              : ", or inside a solid, or reaches no cell's centre on its side of a wall");
  spread.energy_density = deposit.energy / (total * spread.unit_volume * grid.cell_volume());
  reduce_columns(domain.queue(), layout.cells[0], layout.rows(), spread);
}

void StateLoader::load(const std::function<void(Field&)>& fill, Numbers array) {
  const Layout& layout = domain_->layout();
  if (field_.values.empty()) field_ = Field::zeros(domain_->problem.grid, domain_->subdomain.block);
  const Index size = field_.block.size();
#pragma omp parallel for if (size > worth_many_threads)
  for (Index n = 0; n < size; ++n) field_.values[n] = 0;
  fill(field_);
  require(std::ssize(field_.values) == size, "a function has changed the size of its field");
  domain_->queue().copy(scratch_, field_.values.data(), size * sizeof(double));
  for_each_entry(domain_->queue(), layout.cells[0], layout.rows(),
                 Scatter{.layout = layout, .values = scratch_, .array = array});
}

}  // namespace brink::solver
