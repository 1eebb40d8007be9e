#include "solver/boundary/given_states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/require.hpp"
#include "solver/physics/euler.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

bool is_velocity(int variable, int dimensions) {
  return variable > 0 && variable <= dimensions;
}

}  // namespace

Field evaluate_primitive(const StateFunction& state, int variable, const Grid& grid, const Block& block,
                         double time) {
  const FieldFunction& scalar = variable == 0 ? state.rho : state.p;
  const FieldFunction& function =
      is_velocity(variable, grid.dimensions) ? state.velocity[variable - 1] : scalar;
  Field field = Field::zeros(grid, block);
  if (function) function(field, time);
  return field;
}

bool is_valid_primitive(double value, int variable, int dimensions) {
  return is_velocity(variable, dimensions) ? std::isfinite(value) : is_positive(value);
}

void refuse_primitive(const Field& field, int variable, Index n, std::string_view owner) {
  constexpr std::array names{"rho", "u", "v", "w", "p"};
  const int dimensions = field.grid.dimensions;
  throw InputError(fmt::format(
      "{} {} is {} at {}; it must be {}", owner, variable > dimensions ? names.back() : names[variable],
      describe_value(field.values[n]), describe_position(field.grid, field.block.cell(n)),
      is_velocity(variable, dimensions) ? "finite" : "positive"));
}

void make_conserved(int dimensions, double gamma, double* first, Index stride) {
  with_dimensions(dimensions, [&]<int Dim>() {
    const FaceFrame<Dim> frame{0};
    const auto values = frame.load(first, stride);
    Primitive<Dim> w{.rho = values.front(), .p = values.back()};
    std::copy_n(values.begin() + 1, Dim, w.velocity.begin());
    frame.store(first, stride, to_conserved(w, gamma));
  });
}

}  // namespace brink::solver
