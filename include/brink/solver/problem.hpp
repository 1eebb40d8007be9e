// What is to be solved, and with which scheme.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "brink/execution.hpp"
#include "brink/field.hpp"
#include "brink/solid.hpp"

namespace brink {

/// Where the reconstruction computes. An FP32 state takes only `fp32` or `automatic`.
enum class Precision { fp64, w32p64, df, fp32, w32p64_naive, automatic };

/// In which the state and the loads are stored and stepped. `automatic` takes FP32 for the hybrid scheme with
/// Precision::automatic, unless the waves are faint or a source acts, and goes on in FP64 from the first step
/// that FP32 cannot hold.
enum class StatePrecision { fp64, fp32, automatic };

/// With an FP64 state, the other two exist for comparison, and take only component variables.
constexpr bool keeps_order(Precision precision) {
  return precision != Precision::fp32 && precision != Precision::w32p64_naive;
}

/// What is reconstructed: each conserved variable's flux, or the strength of each wave, which rings less at
/// shocks.
enum class Variables { component, characteristic };

/// Whose speed splits a face's flux: the fastest in the whole grid, or that of the two cells beside the face.
/// With characteristic variables, local splitting takes each wave's own speed.
enum class Splitting { global, local };

/// `peak_p`, `peak_rho` and `peak_mach` are the largest values that a cell has had at the end of any step, or
/// initially. The vorticity is its z component in 2D and its magnitude in 3D, and schlieren is |∇ρ|.
/// Every quantity but `solid` is NaN in a solid cell.
enum class Quantity {
  rho,
  u,
  v,
  w,
  p,
  mach,
  temperature,
  peak_p,
  peak_rho,
  peak_mach,
  vorticity,
  schlieren,
  overpressure,       ///< p less the ambient p, or else less the initial p without any burst or deposit
  peak_overpressure,  ///< the best estimate, with what the grid clips; at least 0
  time_of_peak,
  impulse,   ///< likewise, of the largest value that the overpressure's integral over time has had
  arrival,   ///< of the first front that has a tenth of the peak; NaN until there is one
  duration,  ///< from then until the overpressure falls to zero
  solid,     ///< 0 or 1
  peak_low,  ///< These four are the ends of the ranges that should hold the true loads.
  peak_high,
  impulse_low,
  impulse_high,
  peak_suction,      ///< the deepest fall below the ambient p; at least 0
  negative_impulse,  ///< the most by which the overpressure's integral has fallen from the impulse
  unburnt,           ///< the share of the mass that has still to burn, of charges and clouds
  share_1,  ///< These four are shares of the mass: those of Problem::gases, and then of Problem::tracers.
  share_2,
  share_3,
  share_4,

  // What only a checkpoint needs.
  running_impulse,
  front_overpressure,
  positive_until,
  incoming_wave,
  rise_foot,
  rise_slope,
  rise_crest,
  watched_until,
};

/// Fills a field with its values at the given time. A boundary's block lies outside the grid.
using FieldFunction = std::function<void(Field& field, double time)>;

struct StateFunction {
  FieldFunction rho;
  std::array<FieldFunction, 3> velocity;  ///< An empty one is zero.
  FieldFunction p;
  /// Of the mass: for each of Problem::gases, and then of Problem::tracers. An empty or missing one is zero.
  std::vector<FieldFunction> shares;
};

/// An `open` side lets waves leave into Problem::ambient. A `pressure` side fixes p unless the gas leaves
/// faster than sound.
enum class BoundaryKind { periodic, wall, outflow, state, conditional, open, pressure };

/// On a cylindrical or spherical grid, which is 1D, x is the radius. On an axisymmetric one, which is 2D, x
/// runs along the axis and y is the radius. A side at radius 0 must be a wall.
enum class Geometry { cartesian, cylindrical, spherical, axisymmetric };

/// One side of the grid. Its functions are evaluated at the centres of the cells beyond that side, and a
/// condition at the first layer of them.
struct Boundary {
  BoundaryKind kind = BoundaryKind::periodic;
  StateFunction state;             ///< for `state`; `pressure` takes only its p
  FieldFunction where;             ///< for `conditional`
  std::vector<Boundary> branches;  ///< for `conditional`: where that is not zero, and elsewhere
  bool steady = false;             ///< Promises that `state` and `where` ignore the time, which is faster.
};

/// Energy added to the initial state as heat. It is even within the radius, but for a taper over the last
/// cell's width, and sums to exactly `energy` on the grid, on its own side of any wall. A radius too small to
/// reach a cell is widened.
struct Deposit {
  double energy = 0;
  Point at{};
  double radius = 0;
};

/// Gas and heat that are released at time 0. They are followed on a fine radial grid until the front spans
/// enough cells or nears something, and the simulation starts from then.
struct Burst {
  double energy = 0;  ///< As for the mass, this is what enters the gas inside the grid.
  Point at{};
  /// Without it, the burst is a point of gas at the surrounding temperature, which gives the most impulse.
  std::optional<double> mass = std::nullopt;
  double radius = 0;    ///< 0 for a point
  double volume = 0;    ///< In place of a radius: of the ball's part inside the grid.
  bool is_tnt = false;  ///< Its mass then burns in the air; see charge_of in brink/explosions.hpp.
};

enum class Fuel { hydrogen, methane, propane };

/// Fuel and air in the proportion that burns wholly, in SI units. A flame spreads through it from time 0.
struct Cloud {
  std::shared_ptr<const Shape> shape;  ///< It must have bounds.
  Fuel fuel = Fuel::hydrogen;
  Point ignition{};
  double flame_speed = 0;  ///< over the ground
};

struct Gas {
  double gamma = 1.4;
  double gas_constant = 1;
};

/// A further ideal gas, which may lie beside Problem::gas or mix with it.
struct OtherGas {
  std::string name;
  Gas gas;
};

/// A share of the mass that the flow carries along.
struct Tracer {
  std::string name;
  /// One with heat burns away, and gives that much for each unit of its mass. The gas is then air in SI
  /// units, whose heat capacity grows as it gets hot.
  double heat = 0;
  double lifetime = 0;  ///< in which that falls by a factor of e
};

/// An expression of the gas's state, which only a job can make.
struct Integrand;

/// The buildings among the solids, whose loads are kept apart. Only a job can make them.
struct WatchedBuildings;

/// What acts on the gas besides its own fluxes. Scheme::positivity does not limit it.
struct Sources {
  Point gravity{};  ///< an acceleration
  /// Per volume and time: mass, momentum along x, y and z, and total energy. An empty one is zero.
  std::array<FieldFunction, 5> rates{};
  bool steady = false;  ///< Promises that the rates ignore the time, which is much faster.
};

struct Scheme {
  int order = 5;  ///< 5, 7 or 9
  Precision precision = Precision::fp64;
  double speed_factor = 1;  ///< Multiplies the Lax-Friedrichs speed.
  Variables variables = Variables::component;
  bool positivity = false;  ///< Keeps density and pressure positive, at Courant numbers up to 0.5.
  Splitting splitting = Splitting::global;
  bool hybrid = false;  ///< Uses WENO only where the flow is rough, and skips the gas that is still.
  /// Without it, `automatic` with solids, bursts or clouds, and else `fp64`.
  std::optional<StatePrecision> state = std::nullopt;

  /// The fastest robust choice for flows with shocks. It goes with TimeSettings::automatic.
  static constexpr Scheme for_shocks() {
    return {.precision = Precision::automatic,
            .variables = Variables::characteristic,
            .positivity = true,
            .splitting = Splitting::local,
            .hybrid = true};
  }
};

/// The scheme's own, or for `automatic` the fastest on that device that keeps the state's accuracy.
/// Collective.
Precision chosen_precision(const Scheme& scheme, const Execution& execution);

struct TimeSettings {
  double end = 0;
  std::optional<double> dt;  ///< Without it, dt = cfl / Σ (speed / spacing) over the axes.
  double cfl = 0.5;
  Index max_steps = std::numeric_limits<Index>::max();
  bool retry = false;  ///< Takes a step again at a lower Courant number if `cfl` proves too bold for it, and
                       ///< keeps every step stable.
  bool stops_once_settled = false;  ///< Ends before `end`, once no load can still rise.

  /// The longest steps that work. Only still gas in 3D reaches this Courant number.
  static constexpr TimeSettings automatic(double end) {
    return {.end = end, .dt = {}, .cfl = 1.9, .retry = true};
  }
};

struct Problem {
  Gas gas;
  Grid grid;
  std::array<std::array<Boundary, 2>, 3> boundaries{};  ///< By axis, then lower and upper side.
  StateFunction initial;
  std::optional<Deposit> deposit;
  Scheme scheme;
  TimeSettings time;
  std::vector<Quantity> wanted;  ///< One that depends on earlier steps is there only if it is listed here.
  std::vector<Point> probes;     ///< Where the state is sampled after every step.
  Sources sources{};
  Geometry geometry = Geometry::cartesian;
  std::optional<StateFunction> ambient;  ///< the undisturbed state at time 0; without it, the initial one
  std::vector<Solid> solids;
  std::vector<Burst> bursts;
  double start_time = 0;  ///< of the initial state
  bool keeps_history = false;
  bool history_has_totals = true;  ///< Otherwise they are 0, which saves a pass over the grid.
  // These and the bursts may carry four densities in all, at order 5. See docs/explosions.md.
  std::vector<OtherGas> gases;
  std::vector<Tracer> tracers;
  std::vector<Cloud> clouds;
  std::vector<std::shared_ptr<const Integrand>> integrands;
  std::shared_ptr<const WatchedBuildings> buildings;
  bool as_given = false;  ///< Keeps with_defaults from changing the scheme and the time settings.
};

/// The problem as it is solved, with a job's defaults for what was left alone. With solids, bursts, clouds or
/// gases, those are Scheme::for_shocks and TimeSettings::automatic. A blast with no end runs until its loads
/// settle.
Problem with_defaults(Problem problem);

/// The state at a point.
struct GasState {
  double rho = 1;
  Point velocity{};
  double p = 1;
  std::array<double, 4> shares{};  ///< as in StateFunction
};

/// Throws InputError unless the problem can be solved. It does not evaluate the initial state.
void validate(const Problem& problem);

/// The cells in the length (E/p)^(1/3) of the weakest burst, cloud or deposit, where E counts its mirror
/// images. The root is square for a cylindrical blast, and a planar one has the E of one side and no root.
std::optional<double> resolution_of(const Problem& problem);

/// The problem's time settings, with an end that comes once no load can still rise. It needs a burst, a
/// cloud or a deposit.
TimeSettings until_loads_settle(const Problem& problem);

/// How many conserved variables it has.
int conserved_count(const Problem& problem);

}  // namespace brink
