#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "brink/solver/problem.hpp"
#include "platform/contains.hpp"
#include "solver/physics/quantities.hpp"

namespace brink::solver {

inline bool wants(const Problem& problem, Quantity quantity) {
  return contains(problem.wanted, quantity);
}

inline bool is_periodic(const Problem& problem, int axis) {
  return problem.boundaries[axis][0].kind == BoundaryKind::periodic;
}

inline const Boundary& boundary_at(const Problem& problem, int side) {
  return problem.boundaries[side / 2][side % 2];
}

/// Whether it is of that kind, anywhere or at any time.
bool may_be(const Boundary& boundary, BoundaryKind kind);
bool has_side(const Problem& problem, BoundaryKind kind);

inline bool has_way_out(const Problem& problem) {
  return has_side(problem, BoundaryKind::open) || has_side(problem, BoundaryKind::outflow) ||
         has_side(problem, BoundaryKind::pressure) || has_side(problem, BoundaryKind::state);
}

/// Whether it has a burst, a cloud or a deposit.
inline bool releases_energy(const Problem& problem) {
  return !problem.bursts.empty() || !problem.clouds.empty() || problem.deposit;
}

/// Whether that is air, as its pressure over its density shows it in SI units.
inline bool is_air_in_si(const GasState& gas) {
  return gas.p > 4e4 * gas.rho && gas.p < 4e5 * gas.rho;
}

/// Whether there are solids, or walls that are treated like theirs.
bool has_walls_inside(const Problem& problem);
bool has_given_rates(const Sources& sources);

/// What lies beyond open sides, and what the overpressure is measured from.
inline const StateFunction& reference_state(const Problem& problem) {
  return problem.ambient ? *problem.ambient : problem.initial;
}

inline double distance_between(const Point& a, const Point& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

inline double sound_speed_of(const GasState& gas, double gamma) {
  return std::sqrt(gamma * gas.p / gas.rho);
}

/// The same gas everywhere, at rest.
StateFunction uniform_state(double rho, double p);

double largest_spacing(const Grid& grid);
double distance_to_farthest_corner(const Grid& grid, const Point& point);

// For messages: "x_lower", "x = 0.25, y = 0.5", and a number or "not a number".
std::string side_name(int side);
std::string describe_point(const Grid& grid, const Point& point);
std::string describe_position(const Grid& grid, const Index3& cell);
std::string describe_value(double value);

/// Whether it has solids, bursts or clouds.
bool is_site(const Problem& problem);

}  // namespace brink::solver
