#include "solver/fields.hpp"

namespace brink::solver {
namespace {

template <class ValueAt>
Field tabulate(const Grid& grid, const Layout& layout, const ValueAt& value_at) {
  Field field = Field::zeros(grid, grid.whole());
  const Index length = layout.cells[0];
#pragma omp parallel for
  for (Index first = 0; first < field.block.size(); first += length) {
    const Index place = layout.place(layout.interior().cell(first));
    for (Index x = 0; x < length; ++x) field.values[first + x] = value_at(place + x);
  }
  return field;
}

template <int Dim>
double value_of(Quantity quantity, const Primitive<Dim>& w, const Gas& gas) {
  const auto velocity = [&](int axis) { return axis < Dim ? w.velocity[axis] : 0; };
  switch (quantity) {
    case Quantity::u: return velocity(0);
    case Quantity::v: return velocity(1);
    case Quantity::w: return velocity(2);
    case Quantity::p: return w.p;
    case Quantity::mach: return w.mach(gas.gamma);
    case Quantity::temperature: return w.p / (w.rho * gas.gas_constant);
    default: return w.rho;
  }
}

}  // namespace

Field interior_of(const Grid& grid, const Layout& layout, const double* array) {
  return tabulate(grid, layout, [&](Index place) { return array[place]; });
}

Field derive(Quantity quantity, const Problem& problem, const Layout& layout, const double* state) {
  return with_dimensions(layout.dimensions, [&]<int Dim>() {
    return tabulate(problem.grid, layout, [&](Index place) {
      return value_of(quantity, to_primitive<Dim>(layout.load<Dim>(state, place), problem.gas.gamma),
                      problem.gas);
    });
  });
}

double integral(const Field& field) {
  double sum = 0;
  double lost = 0;
  for (const double value : field.values) {
    const double term = value - lost;
    const double next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return sum * field.grid.cell_volume();
}

}  // namespace brink::solver
