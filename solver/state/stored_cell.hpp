#pragma once

#include "solver/state/equations.hpp"

namespace brink::solver {

/// Replaces one cell's rho, velocity, p and shares, which lie `stride` apart, with its conserved variables.
/// The gas inside the grid and that beyond its sides both come this way, so equal states are equal to the
/// bit.
template <class Eq>
BRINK_PORTABLE void make_conserved(const Eq& equations, const Numbers& first, Index stride) {
  const auto given = [&](int variable) { return static_cast<Eq::Real>(first[variable * stride]); };
  Primitive<Eq::dimensions, typename Eq::Real> w{
      .rho = given(Eq::mass), .velocity = {}, .p = given(Eq::energy)};
  unrolled<Eq::dimensions>([&]<int D>() { w.velocity[D] = given(Eq::momentum + D); });
  typename Eq::State q;
  if constexpr (Eq::carried > 0) {
    typename Eq::Shares shares;
    unrolled<Eq::carried>([&]<int K>() { shares[K] = given(Eq::first_carried + K); });
    q = equations.conserved(equations.mixed(w, shares));
  } else {
    q = equations.conserved(w);
  }
  unrolled<Eq::variables>([&]<int V>() { first.set(V * stride, q[V]); });
}

/// The same for a state beyond a side. It returns the speed of its fastest wave across that axis, or more
/// if `gamma` is that of another gas in the medium.
template <class Eq>
BRINK_PORTABLE double settle_given_state(const Eq& equations, double gamma, double* first, Index stride,
                                         int axis) {
  const double speed = std::abs(first[(Eq::momentum + axis) * stride]) +
                       std::sqrt(gamma * first[Eq::energy * stride] / first[Eq::mass * stride]);
  make_conserved(equations, {first}, stride);
  return speed;
}

inline void make_conserved(const Layout& layout, const Medium& medium, const Numbers& first, Index stride) {
  with_equations(layout, medium, [&](const auto& equations) { make_conserved(equations, first, stride); });
}

/// The conserved variables that a cell of that gas holds.
inline std::array<double, most_variables> stored_cell_of(const Layout& layout, const Medium& medium,
                                                         const GasState& state) {
  std::array<double, most_variables> values{state.rho};
  std::copy_n(state.velocity.begin(), layout.dimensions, values.begin() + 1);
  values[layout.energy()] = state.p;
  std::ranges::copy(state.shares, values.begin() + layout.energy() + 1);
  make_conserved(layout, medium, {values.data()}, 1);
  return values;
}

/// The inverse, as the solver's loops find it.
inline GasState gas_in_cell(const Layout& layout, const Medium& medium, const double* values) {
  return with_equations(layout, medium, [&]<class Eq>(const Eq& equations) {
    typename Eq::State q;
    std::copy_n(values, Eq::variables, q.begin());
    const auto w = equations.primitive(q);
    GasState state{.rho = w.rho, .p = w.p};
    std::ranges::copy(w.velocity, state.velocity.begin());
    if constexpr (Eq::carried > 0) std::copy_n(w.shares.begin(), medium.mass_slots, state.shares.begin());
    return state;
  });
}

}  // namespace brink::solver
