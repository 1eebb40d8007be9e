#include "solver/physics/given_states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"
#include "solver/physics/ideal_gas.hpp"
#include "solver/problem.hpp"

namespace brink::solver {

const FieldFunction& function_of(const StateFunction& state, int variable, int dimensions) {
  if (is_velocity(variable, dimensions)) return state.velocity[variable - 1];
  return variable == 0 ? state.rho : state.p;
}

void evaluate_primitive(const StateFunction& state, int variable, Field& field, double time) {
  if (const FieldFunction& function = function_of(state, variable, field.grid.dimensions))
    function(field, time);
}

GasState state_at(const Problem& problem, const StateFunction& state, const Index3& cell) {
  const int dimensions = problem.grid.dimensions;
  const auto value_of = [&](int variable) {
    Field field = Field::zeros(problem.grid, {.offset = cell});
    evaluate_primitive(state, variable, field, 0);
    return field.values.at(0);
  };
  GasState gas{.rho = value_of(0), .p = value_of(dimensions + 1)};
  for (int axis = 0; axis < dimensions; ++axis) gas.velocity[axis] = value_of(1 + axis);
  return gas;
}

double reference_pressure(const Problem& problem, const Index3& cell) {
  const GasState gas = state_at(problem, reference_state(problem), cell);
  return to_primitive<3>(to_conserved<3>({gas.rho, gas.velocity, gas.p}, problem.gas.gamma),
                         problem.gas.gamma)
      .p;
}

void refuse_primitive(const Field& field, int variable, Index n, std::string_view owner) {
  constexpr std::array names{"rho", "u", "v", "w", "p"};
  const int dimensions = field.grid.dimensions;
  throw InputError(fmt::format(
      "{} {} is {} at {}; it must be {}", owner, variable > dimensions ? names.back() : names[variable],
      describe_value(field.values[n]), describe_position(field.grid, field.block.cell(n)),
      is_velocity(variable, dimensions) ? "finite" : "positive"));
}

}  // namespace brink::solver
