#pragma once

#include "solver/physics/euler.hpp"
#include "solver/physics/medium.hpp"

namespace brink::solver {

/// The quantities that a cell's own state gives.
template <class Eq>
struct Pointwise {
  Eq equations;
  double gas_constant;
  int first_of_fuel;
  int mass_slots;

  Pointwise(const Eq& of, const Medium& medium)
      : equations(of),
        gas_constant(medium.gas_constant),
        first_of_fuel(medium.first_of_charges),
        mass_slots(medium.mass_slots) {}

  BRINK_PORTABLE double operator()(const Eq::Primitives& w, Quantity quantity) const {
    double value = quantity == Quantity::p ? w.p : 0;
    if (quantity == Quantity::rho) value = w.rho;
    if (quantity == Quantity::mach) value = equations.mach(w);
    if (quantity == Quantity::temperature) value = w.p / (w.rho * gas_constant * equations.moles(w));
    unrolled<Eq::dimensions>([&]<int D>() {
      constexpr Quantity along_axis = std::array<Quantity, 3>{Quantity::u, Quantity::v, Quantity::w}[D];
      if (quantity == along_axis) value = w.velocity[D];
    });
    if constexpr (Eq::carried > 0) {
      unrolled<Eq::carried>([&]<int K>() {
        constexpr Quantity own = std::array<Quantity, most_carried>{Quantity::share_1, Quantity::share_2,
                                                                    Quantity::share_3, Quantity::share_4}[K];
        if (K < mass_slots && quantity == (K < first_of_fuel ? own : Quantity::unburnt)) value += w.shares[K];
      });
    }
    return value;
  }
};

}  // namespace brink::solver
