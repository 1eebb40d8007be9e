// Clouds of fuel and air, and putting them on the grid.
#pragma once

#include "solver/domain/domain.hpp"

namespace brink::solver {

/// A fuel's mixture with air, at 288 K and one atmosphere.
struct FuelFacts {
  double density;             ///< over that of air
  double fuel_share;          ///< of its mass
  double expansion;           ///< as it burns at that pressure
  double heat_of_combustion;  ///< of the fuel alone, in J/kg, with the water as steam
};

FuelFacts facts_of(Fuel fuel);

/// What each kg of the mixture must give for hot air to swell by as much.
double heat_of(Fuel fuel);

/// The part of its bounds that lies in the grid.
Shape::Bounds bounds_on(const Grid& grid, const Cloud& cloud);

/// Of its mixture inside the grid, with that which solids would displace.
double mass_of(const Problem& problem, const Cloud& cloud);

/// In which its flame would reach the farthest corner of those bounds.
double crossing_time_of(const Grid& grid, const Cloud& cloud);

/// Gives this rank's cells their mixture, at the pressure, temperature and velocity that they had.
void add_clouds(const Domain& domain, Numbers state);

}  // namespace brink::solver
