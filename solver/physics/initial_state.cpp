#include "solver/physics/initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/device/loops.hpp"
#include "platform/require.hpp"
#include "solver/boundary/given_states.hpp"
#include "solver/physics/initial_loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {

double radius_on(const Grid& grid, const Deposit& deposit) {
  double diagonal_squared = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) diagonal_squared += square(grid.spacing(axis));
  return std::max(deposit.radius, 0.75 * std::sqrt(diagonal_squared));
}

StateLoader::StateLoader(const Problem& problem, const Subdomain& subdomain, Queue& queue, double* scratch)
    : problem_(&problem),
      subdomain_(&subdomain),
      queue_(&queue),
      scratch_(scratch),
      field_(Field::zeros(problem.grid, subdomain.block)) {}

void StateLoader::load_initial(double* state) {
  const Layout& layout = subdomain_->layout;
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const auto evaluate = [&](Field& field) {
      evaluate_primitive(problem_->initial, variable, field, 0);
      const Index size = field.block.size();
      Index first_bad = size;
#pragma omp parallel for reduction(min : first_bad) if (size > worth_many_threads)
      for (Index n = 0; n < size; ++n) {
        if (!is_valid_primitive(field.values[n], variable, layout.dimensions))
          first_bad = std::min(first_bad, n);
      }
      if (first_bad < size) refuse_primitive(field, variable, first_bad, "the initial");
    };
    load(evaluate, state + variable * layout.size);
  }
  for_each_entry(*queue_, layout.cells[0], layout.rows(),
                 MakeConserved{.layout = layout, .gamma = problem_->gas.gamma, .state = state});
}

void StateLoader::add_deposit(const Deposit& deposit, const Communicator& ranks, double* state) const {
  const Layout& layout = subdomain_->layout;
  const Grid& grid = problem_->grid;
  const Buffer<double> row_sums(*queue_, layout.rows());
  SpreadDeposit spread{.layout = layout,
                       .offset = subdomain_->block.offset,
                       .lower = grid.lower,
                       .at = deposit.at,
                       .radius = radius_on(grid, deposit),
                       .taper = grid.smallest_spacing(),
                       .energy = state + (layout.variables() - 1) * layout.size,
                       .row_sums = row_sums.data()};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    spread.spacing[axis] = grid.spacing(axis);
    spread.period[axis] = is_periodic(*problem_, axis) ? grid.upper[axis] - grid.lower[axis] : 0;
  }
  reduce_columns(*queue_, layout.cells[0], layout.rows(), spread);
  const std::vector<double> sums = row_sums.to_host();
  const double total = ranks.sum(std::reduce(sums.begin(), sums.end()));
  require(total > 0, "the deposit lies outside the grid");
  spread.energy_density = deposit.energy / (total * grid.cell_volume());
  reduce_columns(*queue_, layout.cells[0], layout.rows(), spread);
}

void StateLoader::load(const std::function<void(Field&)>& fill, double* array) {
  const Layout& layout = subdomain_->layout;
  const Index size = field_.block.size();
#pragma omp parallel for if (size > worth_many_threads)
  for (Index n = 0; n < size; ++n) field_.values[n] = 0;
  fill(field_);
  require(std::ssize(field_.values) == size, "a function has changed the size of its field");
  queue_->copy(scratch_, field_.values.data(), size * sizeof(double));
  for_each_entry(*queue_, layout.cells[0], layout.rows(),
                 Scatter{.layout = layout, .values = scratch_, .array = array});
}

}  // namespace brink::solver
