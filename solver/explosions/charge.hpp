// How a charge of TNT burns after it has detonated.
#pragma once

#include <memory>

#include "solver/domain/solid_map.hpp"

namespace brink::solver {

/// What each kg of its products gives as it burns in air, in J.
inline constexpr double afterburn_heat = 10e6;

/// What is left of a charge as its detonation ends.
struct Detonated {
  double energy;
  double fuel;  ///< in kg that give afterburn_heat
};
Detonated detonated(const Burst& charge, double burning_share);

/// In which the unburnt part of a charge's slot falls by a factor of e. It is set, because on a grid the
/// mixing that sets it in truth would hang on the cells' size.
double burning_time(const Problem& problem, int slot);

/// The share of a charge in that cell for which there is air: all, unless its space is closed. A panel counts
/// as a wall.
double burning_share(const Problem& problem, const Index3& home, double air_density,
                     const std::shared_ptr<const CutCells>& known);

}  // namespace brink::solver
