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
  if (const int slot = variable - dimensions - 2; slot >= 0) {
    static const FieldFunction none;
    return slot < std::ssize(state.shares) ? state.shares[slot] : none;
  }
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
  for (int slot = 0; slot < std::ssize(state.shares); ++slot)
    gas.shares.at(slot) = value_of(dimensions + 2 + slot);
  return gas;
}

double reference_pressure(const Problem& problem, const Index3& cell) {
  const GasState gas = state_at(problem, reference_state(problem), cell);
  return to_primitive<3>(to_conserved<3>({gas.rho, gas.velocity, gas.p}, problem.gas.gamma),
                         problem.gas.gamma)
      .p;
}

void refuse_primitive(const Problem& problem, const Field& field, int variable, Index n,
                      std::string_view owner) {
  constexpr std::array names{"rho", "u", "v", "w", "p"};
  const int dimensions = field.grid.dimensions;
  std::string name = variable > dimensions ? names.back() : names[variable];
  const char* rule = is_velocity(variable, dimensions) ? "finite" : "positive";
  if (const Index slot = variable - dimensions - 2; slot >= 0) {
    const Index tracer = slot - std::ssize(problem.gases);
    name = tracer < 0 ? problem.gases[slot].name : problem.tracers[tracer].name;
    rule = tracer < 0 ? "a share from 0 to 1" : "finite";
  }
  throw InputError(fmt::format("{} {} is {} at {}; it must be {}", owner, name,
                               describe_value(field.values[n]),
                               describe_position(field.grid, field.block.cell(n)), rule));
}

}  // namespace brink::solver
