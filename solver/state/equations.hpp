// The one list of the equations types that are compiled, and the choice among them.
#pragma once

#include "solver/physics/mixture.hpp"
#include "solver/state/layout.hpp"

/// Expands to EACH(type) for each, where a .cu file instantiates its loops.
#define BRINK_FOR_EACH_EQUATIONS(EACH) \
  BRINK_FOR_EACH_IDEAL_GAS(EACH)       \
  BRINK_FOR_EACH_MIXTURE(EACH)
#define BRINK_FOR_EACH_IDEAL_GAS(EACH)     \
  EACH(brink::solver::IdealGas<1, double>) \
  EACH(brink::solver::IdealGas<2, double>) \
  EACH(brink::solver::IdealGas<3, double>) \
  EACH(brink::solver::IdealGas<1, float>)  \
  EACH(brink::solver::IdealGas<2, float>)  \
  EACH(brink::solver::IdealGas<3, float>)
#define BRINK_FOR_EACH_MIXTURE(EACH) \
  BRINK_FOR_MIXTURES_OF(EACH, 1)     \
  BRINK_FOR_MIXTURES_OF(EACH, brink::solver::most_carried)
#define BRINK_FOR_MIXTURES_OF(EACH, CARRIED)       \
  EACH(brink::solver::Mixture<1, double, CARRIED>) \
  EACH(brink::solver::Mixture<2, double, CARRIED>) \
  EACH(brink::solver::Mixture<3, double, CARRIED>) \
  EACH(brink::solver::Mixture<2, float, CARRIED>)  \
  EACH(brink::solver::Mixture<3, float, CARRIED>)

namespace brink::solver {

/// These return body(equations), with those of that precision.
template <class Real, class Body>
decltype(auto) with_ideal_gas_in(int dimensions, const Gas& gas, const Body& body) {
  if (dimensions == 1) return body(IdealGas<1, Real>(gas));
  if (dimensions == 2) return body(IdealGas<2, Real>(gas));
  return body(IdealGas<3, Real>(gas));
}

/// In 1D there is none in FP32.
template <class Real, class Body>
decltype(auto) with_mixture_in(int dimensions, const Medium& medium, const Body& body) {
  const auto carrying = [&]<int Carried>() -> decltype(auto) {
    if constexpr (std::is_same_v<Real, double>) {
      if (dimensions == 1) return body(Mixture<1, Real, Carried>(medium));
    }
    if (dimensions == 2) return body(Mixture<2, Real, Carried>(medium));
    return body(Mixture<3, Real, Carried>(medium));
  };
  if (medium.slots() == 1) return carrying.template operator()<1>();
  return carrying.template operator()<most_carried>();
}

template <class Real, class Body>
decltype(auto) with_equations_in(int dimensions, const Medium& medium, const Body& body) {
  if (medium.slots() > 0) return with_mixture_in<Real>(dimensions, medium, body);
  return with_ideal_gas_in<Real>(dimensions, medium, body);
}

/// The same for the equations whose states have that layout.
template <class Body>
decltype(auto) with_equations(const Layout& layout, const Medium& medium, const Body& body) {
  if (layout.is_single) return with_equations_in<float>(layout.dimensions, medium, body);
  return with_equations_in<double>(layout.dimensions, medium, body);
}

}  // namespace brink::solver
