// Hot air keeps part of its energy in the vibration and the splitting of its molecules, where it gives no
// pressure. So p/ρ = (γ − 1) e − loss(e) for the internal energy e in J/kg, and the slope falls evenly from
// 0.4 to 0.25 between about 420 and 1,850 K. Up to 3,000 K, that is within 2% of air in equilibrium.
#pragma once

#include <cmath>

#include "platform/device/portable.hpp"
#include "reconstruction/scaling.hpp"

namespace brink::solver {

template <class Real>
class HotAir {
 public:
  static constexpr Real first_energy = 3e5;
  static constexpr Real span = 1.3e6;

  /// Unless the gas `is_hot`, it has no loss.
  BRINK_PORTABLE HotAir(double gamma, bool is_hot)
      : slope_(static_cast<Real>(gamma - 1)), bend_(is_hot ? lost_share * slope_ / span : 0) {}

  [[nodiscard]] BRINK_PORTABLE Real lost_slope(Real energy) const {
    return unfused_product(bend_, bent(energy));
  }
  [[nodiscard]] BRINK_PORTABLE Real loss(Real energy) const {
    return unfused_product(lost_slope(energy), energy - first_energy - Real(0.5) * bent(energy));
  }
  /// Between two energies.
  [[nodiscard]] BRINK_PORTABLE Real mean_lost_slope(Real a, Real b) const {
    const bool are_close = std::abs(b - a) < span / 128;
    const Real secant = (loss(b) - loss(a)) * reciprocal(are_close ? span : b - a);
    return are_close ? Real(0.5) * (lost_slope(a) + lost_slope(b)) : secant;
  }

  /// What gas with that p/ρ holds beyond the energy of an ideal one.
  [[nodiscard]] BRINK_PORTABLE Real stored(Real p_over_rho) const {
    const Real ideal = p_over_rho / slope_ - first_energy;
    if (bend_ == 0 || !(ideal > 0)) return 0;
    if (ideal > (1 - lost_share / 2) * span) return lost_share * (ideal - span / 2) / (1 - lost_share);
    return 2 * ideal / (1 + std::sqrt(1 - unfused_product(2 * lost_share / span, ideal))) - ideal;
  }
  [[nodiscard]] BRINK_PORTABLE Real energy_at(Real p_over_rho) const {
    return p_over_rho / slope_ + stored(p_over_rho);
  }

 private:
  static constexpr Real lost_share = 0.375;  // of the slope, at most

  [[nodiscard]] BRINK_PORTABLE static Real bent(Real energy) {
    return smaller(larger(energy - first_energy, Real(0)), Real(span));
  }

  Real slope_;
  Real bend_;
};

}  // namespace brink::solver
