#include "solver/physics/initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/device/loops.hpp"
#include "platform/require.hpp"
#include "solver/boundary/given_states.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/domain/places.hpp"
#include "solver/physics/initial_loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {

double radius_on(const Grid& grid, const Deposit& deposit) {
  double diagonal_squared = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) diagonal_squared += square(grid.spacing(axis));
  return std::max(deposit.radius, 0.75 * std::sqrt(diagonal_squared));
}

StateLoader::StateLoader(const Domain& domain, double* scratch)
    : domain_(&domain),
      scratch_(scratch),
      field_(Field::zeros(domain.problem.grid, domain.subdomain.block)) {}

void StateLoader::load_state(const StateFunction& function, double time, std::string_view owner,
                             double* state) {
  const Layout& layout = domain_->layout();
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const auto evaluate = [&](Field& field) {
      evaluate_primitive(function, variable, field, time);
      const Index size = field.block.size();
      Index first_bad = size;
#pragma omp parallel for reduction(min : first_bad) if (size > worth_many_threads)
      for (Index n = 0; n < size; ++n) {
        if (!is_valid_primitive(field.values[n], variable, layout.dimensions) &&
            !domain_->solids.is_solid(layout.interior().cell(n)))
          first_bad = std::min(first_bad, n);
      }
      if (first_bad < size) refuse_primitive(field, variable, first_bad, owner);
    };
    load(evaluate, state + variable * layout.size);
  }
  for_each_entry(domain_->queue(), layout.cells[0], layout.rows(),
                 MakeConserved{.layout = layout, .gamma = domain_->problem.gas.gamma, .state = state});
}

void StateLoader::add_deposit(const Deposit& deposit, const WallView& walls, double* state) const {
  const Layout& layout = domain_->layout();
  const Grid& grid = domain_->problem.grid;
  const Buffer<double> row_sums(domain_->queue(), layout.rows());
  SpreadDeposit spread{.layout = layout,
                       .offset = domain_->subdomain.block.offset,
                       .lower = grid.lower,
                       .at = deposit.at,
                       .radius = radius_on(grid, deposit),
                       .taper = grid.smallest_spacing(),
                       .rings = domain_->rings(),
                       .walls = walls,
                       .energy = state + (layout.variables() - 1) * layout.size,
                       .row_sums = row_sums.data()};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    spread.spacing[axis] = grid.spacing(axis);
    spread.period[axis] = is_periodic(domain_->problem, axis) ? grid.upper[axis] - grid.lower[axis] : 0;
  }
  if (domain_->problem.geometry != Geometry::cartesian) {
    const Index3 outermost =
        cell_holding(grid, {deposit.at[0] + spread.radius, deposit.at[1] + spread.radius});
    spread.unit_volume = ring_at(grid, domain_->problem.geometry, outermost[grid.dimensions - 1]).volume;
  }
  reduce_columns(domain_->queue(), layout.cells[0], layout.rows(), spread);
  const std::vector<double> sums = row_sums.to_host();
  const double total = domain_->ranks.sum(std::reduce(sums.begin(), sums.end()));
  require(total > 0, "the deposit lies outside the grid{}",
          domain_->problem.solids.empty() ? "" : ", or inside a solid");
  spread.energy_density = deposit.energy / (total * spread.unit_volume * grid.cell_volume());
  reduce_columns(domain_->queue(), layout.cells[0], layout.rows(), spread);
}

void StateLoader::load(const std::function<void(Field&)>& fill, double* array) {
  const Layout& layout = domain_->layout();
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
