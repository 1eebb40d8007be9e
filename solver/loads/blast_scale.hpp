// How large and how lasting a problem's blast is, as far as that is known before it is solved.
#pragma once

#include <optional>

#include "brink/solver/problem.hpp"
#include "solver/loads/recovery.hpp"

namespace brink::solver {

/// The symmetry of a burst that spreads freely on this grid.
Geometry symmetry_of(const Problem& problem);

/// The bursts, or the deposit as one, and then each cloud as one.
std::vector<Burst> blasts_of(const Problem& problem);

/// Its own, or that of the surrounding gas which holds as much energy.
inline double released_mass(const Burst& burst, const Gas& gas, const GasState& around) {
  return burst.mass.value_or((gas.gamma - 1) * burst.energy * around.rho / around.p);
}

/// The undisturbed gas. A state may be anything inside a solid, so it may not be physical.
GasState gas_at(const Problem& problem, const Point& point);

/// How many walls lie so near that they are mirrors to it, on any grid.
int mirrors_near(const Problem& problem, const Burst& burst);
/// How near that is.
double mirror_reach(const Problem& problem, const Burst& burst);

/// The side of the cube, square or line that holds that energy at that pressure. A planar burst has two
/// halves.
double blast_length(Geometry symmetry, double energy, double p);

/// The burst whose pulse is shortest, and its length.
struct ShortestBlast {
  std::size_t number;
  double length;
};
std::optional<ShortestBlast> shortest_blast(const Problem& problem);

/// As resolution_of, but for a pulse as long as a spherical one's at that resolution. 0 without a blast.
double recovery_resolution(const Problem& problem);

/// As in Recovery.
double flame_doubt(const Problem& problem);

/// Whether its loads come from one release into still gas, and so have an end.
bool is_blast(const Problem& problem);

/// The range of a blast's recovered load at a usual place, for a value of 1. Any other quantity has no width.
LoadRange usual_range(const Problem& problem, Quantity quantity);

/// About the peak in the open at the grid's farthest corner, as a share of the ambient pressure. It is that
/// of the weakest blast, of which there must be one.
double farthest_strength(const Problem& problem);

/// When the loads have stopped rising.
struct Settling {
  double faintest = 0;    ///< A peak below this overpressure is not waited for.
  double quiet_time = 0;  ///< for which none must have risen
  double likely_end = 0;
  double latest_end = 0;
  double burning_time = 0;  ///< of the clouds, at least
  /// Burnt gas that mixes with cold air makes a noise of its own. So once the first waves have passed, no
  /// peak below that is waited for.
  double noisy_from = HUGE_VAL;
  double noise = 0;
  double sound = 0;  ///< in the gas that the blast has warmed
};
Settling settling_of(const Problem& problem);

}  // namespace brink::solver
