// The one list of the equations types that are compiled, and the choice among them.
#pragma once

#include "solver/physics/ideal_gas.hpp"
#include "solver/state/layout.hpp"

/// Expands to EACH(type) for each, where a .cu file instantiates its loops.
#define BRINK_FOR_EACH_EQUATIONS(EACH)     \
  EACH(brink::solver::IdealGas<1, double>) \
  EACH(brink::solver::IdealGas<2, double>) \
  EACH(brink::solver::IdealGas<3, double>) \
  EACH(brink::solver::IdealGas<1, float>)  \
  EACH(brink::solver::IdealGas<2, float>)  \
  EACH(brink::solver::IdealGas<3, float>)

namespace brink::solver {

/// Returns body(equations), with those of that precision.
template <class Real, class Body>
decltype(auto) with_equations_in(int dimensions, const Gas& gas, const Body& body) {
  if (dimensions == 1) return body(IdealGas<1, Real>(gas));
  if (dimensions == 2) return body(IdealGas<2, Real>(gas));
  return body(IdealGas<3, Real>(gas));
}

/// The same for the equations whose states have that layout.
template <class Body>
decltype(auto) with_equations(const Layout& layout, const Gas& gas, const Body& body) {
  if (layout.is_single) return with_equations_in<float>(layout.dimensions, gas, body);
  return with_equations_in<double>(layout.dimensions, gas, body);
}

}  // namespace brink::solver
