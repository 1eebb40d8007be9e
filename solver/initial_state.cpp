#include "solver/initial_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "brink/errors.hpp"
#include "platform/require.hpp"
#include "solver/problem.hpp"
#include "solver/runge_kutta.hpp"

namespace brink::solver {
namespace {

/// Evaluates one primitive variable into its array of the state.
void evaluate(const FieldFunction& function, const char* name, bool positive, const Grid& grid,
              const Layout& layout, double* array) {
  if (!function) return;
  Field field = Field::zeros(grid, grid.whole());
  function(field, 0);

  const auto bad = std::ranges::find_if(
      field.values, [&](double value) { return positive ? !is_positive(value) : !std::isfinite(value); });
  if (bad != field.values.end()) {
    throw InputError(fmt::format("the initial {} is {:.6g} at {}; it must be {}", name, *bad,
                                 describe_position(grid, field.block.cell(bad - field.values.begin())),
                                 positive ? "positive" : "finite"));
  }
#pragma omp parallel for
  for (Index n = 0; n < field.block.size(); ++n)
    array[layout.place(layout.interior().cell(n))] = field.values[n];
}

template <int Dim>
void make_conserved(const Layout& layout, double gamma, double* state) {
#pragma omp parallel for
  for (Index n = 0; n < layout.interior().size(); ++n) {
    const Index place = layout.place(layout.interior().cell(n));
    const auto values = layout.load<Dim>(state, place);
    Primitive<Dim> w{.rho = values.front(), .p = values.back()};
    std::copy_n(values.begin() + 1, Dim, w.velocity.begin());
    layout.store<Dim>(state, place, to_conserved(w, gamma));
  }
}

template <int Dim>
Survey survey_cells(const Layout& layout, const double* state, double gamma, const Peaks& peaks) {
  Survey survey;
#pragma omp parallel for reduction(merge : survey)
  for (Index n = 0; n < layout.interior().size(); ++n) {
    const Index place = layout.place(layout.interior().cell(n));
    survey_cell<Dim>(layout.load<Dim>(state, place), gamma, place, peaks, survey);
  }
  return survey;
}

}  // namespace

std::vector<double> initial_state(const Problem& problem, const Layout& layout) {
  constexpr std::array velocity_names{"u", "v", "w"};
  std::vector<double> state(layout.variables() * layout.size);
  const auto array = [&](int variable) { return &state[variable * layout.size]; };

  evaluate(problem.initial.rho, "rho", true, problem.grid, layout, array(0));
  for (int axis = 0; axis < layout.dimensions; ++axis) {
    evaluate(problem.initial.velocity[axis], velocity_names[axis], false, problem.grid, layout,
             array(1 + axis));
  }
  evaluate(problem.initial.p, "p", true, problem.grid, layout, array(layout.dimensions + 1));
  with_dimensions(layout.dimensions,
                  [&]<int Dim>() { make_conserved<Dim>(layout, problem.gas.gamma, state.data()); });
  return state;
}

Survey survey_state(const Layout& layout, const double* state, double gamma, const Peaks& peaks) {
  return with_dimensions(layout.dimensions,
                         [&]<int Dim>() { return survey_cells<Dim>(layout, state, gamma, peaks); });
}

}  // namespace brink::solver
