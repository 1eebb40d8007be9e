#include "solver/physics/initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/require.hpp"
#include "solver/boundary/given_states.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

template <class Visit>
void for_each_cell(const Layout& layout, const Visit& visit) {
  const Index length = layout.cells[0];
#pragma omp parallel for
  for (Index first = 0; first < layout.interior().size(); first += length) {
    const Index place = layout.place(layout.interior().cell(first));
    for (Index x = 0; x < length; ++x) visit(first + x, place + x);
  }
}

void evaluate_initial(const Problem& problem, const Subdomain& subdomain, double* state) {
  const Layout& layout = subdomain.layout;
  for (int variable = 0; variable < layout.variables(); ++variable) {
    const Field field = evaluate_primitive(problem.initial, variable, problem.grid, subdomain.block, 0);
    const auto bad = std::ranges::find_if_not(
        field.values, [&](double value) { return is_valid_primitive(value, variable, layout.dimensions); });
    if (bad != field.values.end())
      refuse_primitive(field, variable, bad - field.values.begin(), "the initial");
    scatter(field, layout, state + variable * layout.size);
  }
  for_each_cell(layout, [&](Index, Index place) {
    make_conserved(layout.dimensions, problem.gas.gamma, state + place, layout.size);
  });
}

/// A cell's part in a deposit. It is a multiple of 2⁻²⁰, so that the sum is exact in any order.
double deposit_weight(const Problem& problem, const Deposit& deposit, const Point& centre) {
  const Grid& grid = problem.grid;
  double distance_squared = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double offset = centre[axis] - deposit.at[axis];
    const double period = grid.upper[axis] - grid.lower[axis];
    distance_squared += square(is_periodic(problem, axis) ? std::remainder(offset, period) : offset);
  }
  const double radius = radius_on(grid, deposit);
  const double weight =
      std::clamp((radius - std::sqrt(distance_squared)) / grid.smallest_spacing(), 0.0, 1.0);
  return std::round(0x1p20 * weight) * 0x1p-20;
}

void add_deposit(const Problem& problem, const Deposit& deposit, const Subdomain& subdomain,
                 const Communicator& ranks, double* energy) {
  Field weights = Field::zeros(problem.grid, subdomain.block);
  for_each_cell(subdomain.layout, [&](Index n, Index) {
    weights.values[n] = deposit_weight(problem, deposit, weights.centre(n));
  });
  const double total = ranks.sum(std::reduce(weights.values.begin(), weights.values.end()));
  require(total > 0, "the deposit lies outside the grid");
  const double density = deposit.energy / (total * problem.grid.cell_volume());
  for_each_cell(subdomain.layout,
                [&](Index n, Index place) { energy[place] += density * weights.values[n]; });
}

}  // namespace

double radius_on(const Grid& grid, const Deposit& deposit) {
  double diagonal_squared = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) diagonal_squared += square(grid.spacing(axis));
  return std::max(deposit.radius, 0.75 * std::sqrt(diagonal_squared));
}

std::vector<double> initial_state(const Problem& problem, const Subdomain& subdomain,
                                  const Communicator& ranks) {
  const Layout& layout = subdomain.layout;
  std::vector<double> state;
  ranks.together([&] {
    state.resize(layout.variables() * layout.size);
    evaluate_initial(problem, subdomain, state.data());
  });
  if (problem.deposit) {
    add_deposit(problem, *problem.deposit, subdomain, ranks, &state[(layout.variables() - 1) * layout.size]);
  }
  return state;
}

std::vector<double> stored_state(const Problem& problem, const Subdomain& subdomain,
                                 const Checkpoint& checkpoint, const Communicator& ranks) {
  const Layout& layout = subdomain.layout;
  std::vector<double> state;
  ranks.together([&] {
    state.resize(layout.variables() * layout.size);
    for (int variable = 0; variable < layout.variables(); ++variable) {
      Field field = Field::zeros(problem.grid, subdomain.block);
      checkpoint.conserved(variable, field);
      scatter(field, layout, &state[variable * layout.size]);
    }
  });
  return state;
}

void scatter(const Field& field, const Layout& layout, double* array) {
  for_each_cell(layout, [&](Index n, Index place) { array[place] = field.values[n]; });
}

}  // namespace brink::solver
