// The gas in a vessel, by Redlich and Kwong's equation of state. Without its attraction, that is Abel and
// Noble's, which suits hydrogen.
#include <cmath>

#include "brink/explosions.hpp"
#include "platform/require.hpp"
#include "solver/explosions/cloud.hpp"

namespace brink {
namespace {

struct RealGas {
  double gas_constant;
  double gamma;
  double covolume;  ///< in m³/kg
  double attraction;
  double least_temperature;

  static RealGas from_critical_point(double gas_constant, double gamma, double temperature, double p) {
    return {gas_constant, gamma, 0.08664 * gas_constant * temperature / p,
            0.42748 * square(gas_constant) * std::pow(temperature, 2.5) / p, std::ceil(1.2 * temperature)};
  }

  [[nodiscard]] double thermal_pressure(double rho, double temperature) const {
    return rho * gas_constant * temperature / (1 - covolume * rho);
  }
  /// Above the critical temperature, the pressure rises with the density.
  [[nodiscard]] double density(double p, double temperature) const {
    double lower = 0;
    double upper = std::min(1 / covolume, 10 * p / (gas_constant * temperature));
    for (int halving = 0; halving < 60; ++halving) {
      const double rho = (lower + upper) / 2;
      const double pull = attraction * square(rho) / (std::sqrt(temperature) * (1 + covolume * rho));
      (thermal_pressure(rho, temperature) - pull > p ? upper : lower) = rho;
    }
    return lower;
  }
};

RealGas real_gas(StoredGas gas) {
  switch (gas) {
    case StoredGas::air: return RealGas::from_critical_point(287.05, 1.4, 132.5, 3.79e6);
    case StoredGas::nitrogen: return RealGas::from_critical_point(296.8, 1.4, 126.2, 3.396e6);
    case StoredGas::methane: return RealGas::from_critical_point(518.3, 1.31, 190.6, 4.599e6);
    case StoredGas::hydrogen: return {4124.2, 1.39, 7.69e-3, 0, 150};
  }
  throw InputError("a vessel's gas is not a known one");
}

}  // namespace

VesselContents contents_of(const Vessel& vessel, double ambient_p) {
  constexpr double highest_pressure = 2e8;
  const RealGas gas = real_gas(vessel.gas);
  const bool is_fuel = vessel.gas == StoredGas::hydrogen || vessel.gas == StoredGas::methane;
  require(is_positive(vessel.volume), "a vessel needs a positive volume, in m³");
  require(vessel.pressure > ambient_p,
          "a vessel's pressure is absolute and in Pa, so it must exceed the ambient {:g}", ambient_p);
  require(vessel.pressure <= highest_pressure, "a vessel's pressure may be at most {:g} Pa",
          highest_pressure);
  require(std::isfinite(vessel.temperature) && vessel.temperature >= gas.least_temperature,
          "a vessel's temperature is in kelvin, and for this gas must be at least {:g}; colder gas and "
          "liquids are not modelled",
          gas.least_temperature);
  require(is_fuel || !vessel.in_fire,
          "this gas does not burn, so a fire adds nothing; give the vessel's pressure and temperature as it "
          "bursts");

  const double rho = gas.density(vessel.pressure, vessel.temperature);
  // Brode's energy, in the room that the molecules leave. Their attraction fades as they part, so half of
  // what it holds back counts too.
  const double p = (vessel.pressure + gas.thermal_pressure(rho, vessel.temperature)) / 2;
  VesselContents contents{.mass = rho * vessel.volume};
  contents.energy = p * (1 - ambient_p / vessel.pressure) * (vessel.volume - contents.mass * gas.covolume) /
                    (gas.gamma - 1);
  // Molkov and Kashkarov's share is for a whole ball, in which they count the ground as a factor of 1.8.
  constexpr double burning_into_the_blast = 0.052 / 1.8;
  const Fuel fuel = vessel.gas == StoredGas::hydrogen ? Fuel::hydrogen : Fuel::methane;
  if (vessel.in_fire)
    contents.combustion = burning_into_the_blast * contents.mass * solver::facts_of(fuel).heat_of_combustion;
  return contents;
}

Burst burst_of(const Vessel& vessel, const Point& at, const GasState& ambient) {
  const VesselContents contents = contents_of(vessel, ambient.p);
  return {
      .energy = contents.energy + contents.combustion,
      .at = at,
      .mass = std::max(contents.mass - ambient.rho * vessel.volume, 0.0),  // it takes the place of that air
      .volume = vessel.volume};
}

}  // namespace brink
