#include "solver/boundary/given_states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"
#include "solver/problem.hpp"

namespace brink::solver {

void evaluate_primitive(const StateFunction& state, int variable, Field& field, double time) {
  const FieldFunction& scalar = variable == 0 ? state.rho : state.p;
  const FieldFunction& function =
      is_velocity(variable, field.grid.dimensions) ? state.velocity[variable - 1] : scalar;
  if (function) function(field, time);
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
