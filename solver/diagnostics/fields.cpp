#include "solver/diagnostics/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "brink/errors.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// Calls value_at(place, cell of the grid) for each of the block's cells.
template <class ValueAt>
Field tabulate(const Grid& grid, const Subdomain& subdomain, const ValueAt& value_at) {
  Field field = Field::zeros(grid, subdomain.block);
  const Index length = field.block.cells[0];
#pragma omp parallel for
  for (Index first = 0; first < field.block.size(); first += length) {
    Index3 cell = field.block.cell(first);
    const Index place = subdomain.place_of(cell);
    for (Index x = 0; x < length; ++x, ++cell[0]) field.values[first + x] = value_at(place + x, cell);
  }
  return field;
}

/// Finite differences at one cell: of fourth order, but of second near a side that is not periodic, because
/// the halo there does not continue the field.
struct Differences {
  const Problem* problem;
  const Layout* layout;
  Index place;
  Index3 cell;

  template <class ValueAt>
  [[nodiscard]] double along(int axis, const ValueAt& value_at) const {
    const auto f = [&](Index offset) { return value_at(place + offset * layout->stride[axis]); };
    const Index below = cell[axis];
    const Index above = problem->grid.cells[axis] - 1 - below;
    const double h = problem->grid.spacing(axis);
    if (is_periodic(*problem, axis) || std::min(below, above) >= 2) {
      return (8 * (f(1) - f(-1)) - (f(2) - f(-2))) / (12 * h);
    }
    if (std::min(below, above) == 1) return (f(1) - f(-1)) / (2 * h);
    if (below == above) return 0;
    const Index inward = below == 0 ? 1 : -1;
    const double rise = f(inward) - f(0);
    const double bend = below + above >= 2 ? f(2 * inward) - f(inward) - rise : 0;
    return static_cast<double>(inward) * (rise - bend / 2) / h;
  }
};

double schlieren(const Differences& d, const double* rho) {
  double sum = 0;
  for (int axis = 0; axis < d.layout->dimensions; ++axis) {
    sum += square(d.along(axis, [&](Index place) { return rho[place]; }));
  }
  return std::sqrt(sum);
}

double vorticity(const Differences& d, const double* state) {
  const auto shear = [&](int axis, int component) {
    return d.along(
        axis, [&](Index place) { return state[(1 + component) * d.layout->size + place] / state[place]; });
  };
  const auto curl = [&](int first, int second) { return shear(first, second) - shear(second, first); };
  if (d.layout->dimensions == 1) return 0;
  return d.layout->dimensions == 2 ? curl(0, 1) : std::hypot(curl(0, 1), curl(1, 2), curl(2, 0));
}

template <int Dim>
Field derive_in(Quantity quantity, const Problem& problem, const Subdomain& subdomain, const double* state) {
  const Layout& layout = subdomain.layout;
  const Gas& gas = problem.gas;
  const auto pointwise = [&](const auto& value_of) {
    return tabulate(problem.grid, subdomain, [&](Index place, const Index3&) {
      return value_of(to_primitive<Dim>(layout.load<Dim>(state, place), gas.gamma));
    });
  };
  const auto velocity = [&](int axis) {
    return pointwise([axis](const Primitive<Dim>& w) { return axis < Dim ? w.velocity[axis] : 0; });
  };
  const auto derivative = [&](double (*value_of)(const Differences&, const double*)) {
    return tabulate(problem.grid, subdomain, [&](Index place, const Index3& cell) {
      return value_of({.problem = &problem, .layout = &layout, .place = place, .cell = cell}, state);
    });
  };
  // Without a default, the compiler names any quantity that is missing here.
  switch (quantity) {
    case Quantity::rho: return interior_of(problem.grid, subdomain, state);
    case Quantity::u: return velocity(0);
    case Quantity::v: return velocity(1);
    case Quantity::w: return velocity(2);
    case Quantity::p: return pointwise([](const Primitive<Dim>& w) { return w.p; });
    case Quantity::mach: return pointwise([&](const Primitive<Dim>& w) { return w.mach(gas.gamma); });
    case Quantity::temperature:
      return pointwise([&](const Primitive<Dim>& w) { return w.p / (w.rho * gas.gas_constant); });
    case Quantity::vorticity: return derivative(vorticity);
    case Quantity::schlieren: return derivative(schlieren);
    case Quantity::peak_p:
    case Quantity::peak_rho:
    case Quantity::peak_mach: break;
  }
  throw InputError(
      fmt::format("quantity number {} cannot be derived from a state", static_cast<int>(quantity)));
}

}  // namespace

Field interior_of(const Grid& grid, const Subdomain& subdomain, const double* array) {
  return tabulate(grid, subdomain, [&](Index place, const Index3&) { return array[place]; });
}

Field derive(Quantity quantity, const Problem& problem, const Subdomain& subdomain, const double* state) {
  return with_dimensions(subdomain.layout.dimensions,
                         [&]<int Dim>() { return derive_in<Dim>(quantity, problem, subdomain, state); });
}

}  // namespace brink::solver
