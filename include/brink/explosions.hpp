// Bursts from what an engineer knows of their source. All is in SI units.
#pragma once

#include <optional>

#include "brink/solver.hpp"

namespace brink {

/// The energy by which a TNT equivalent is counted, in J/kg.
inline constexpr double energy_of_tnt = 4.184e6;

/// A ball of that much TNT, of which all lies inside the grid.
Burst charge_of(double mass, const Point& at);

enum class StoredGas { air, nitrogen, hydrogen, methane };

struct Vessel {
  StoredGas gas = StoredGas::air;
  double pressure = 0;  ///< absolute
  double volume = 0;
  double temperature = 288.15;
  bool in_fire = false;  ///< Part of a fuel then burns into the blast.
};

struct VesselContents {
  double mass = 0;
  double energy = 0;      ///< of the compressed gas
  double combustion = 0;  ///< what a fire adds to that
};

/// These two throw InputError for a vessel that could not burst, or whose gas would be near liquid.
VesselContents contents_of(const Vessel& vessel, double ambient_p);
Burst burst_of(const Vessel& vessel, const Point& at, const GasState& ambient);

/// What TNT has given in tests, after Kingery and Bulmash.
struct MeasuredBlast {
  double peak_overpressure = 0;
  double impulse = 0;
  double arrival = 0;
  /// On a wall that faces the charge.
  double reflected_peak = 0;
  double reflected_impulse = 0;
};

/// For a half ball on the ground. Nothing outside the tests' range, which is 0.2 to 40 m/kg^(1/3).
std::optional<MeasuredBlast> kingery_bulmash(double mass, double distance);

}  // namespace brink
