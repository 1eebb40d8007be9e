// The compressible Euler equations on a uniform grid: WENO-Z, Lax-Friedrichs splitting and RK4.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "brink/execution.hpp"
#include "brink/field.hpp"

namespace brink {

/// Where the reconstruction computes. The state is FP64 in all of them.
enum class Precision { fp64, w32p64, df, fp32, w32p64_naive, automatic };

/// The other two exist for comparison, and take only component variables.
constexpr bool keeps_order(Precision precision) {
  return precision != Precision::fp32 && precision != Precision::w32p64_naive;
}

/// What is reconstructed: each conserved variable's flux, or the strength of each wave, which rings less at
/// shocks.
enum class Variables { component, characteristic };

/// Whose speed splits a face's flux: the fastest in the whole grid, or that of the two cells beside the face.
/// With characteristic variables, local splitting takes each wave's own speed.
enum class Splitting { global, local };

/// Whether a placement can reconstruct those variables.
constexpr bool takes(Precision precision, Variables variables) {
  return keeps_order(precision) || variables == Variables::component;
}

/// A peak is the largest value that a cell has had at the end of any step, or initially. The vorticity is its
/// z component in 2D and its magnitude in 3D, and schlieren is |∇ρ|.
enum class Quantity { rho, u, v, w, p, mach, temperature, peak_p, peak_rho, peak_mach, vorticity, schlieren };

constexpr bool is_peak(Quantity quantity) {
  return quantity == Quantity::peak_p || quantity == Quantity::peak_rho || quantity == Quantity::peak_mach;
}

/// Fills a field with its values at the given time. A boundary's block lies outside the grid.
using FieldFunction = std::function<void(Field& field, double time)>;

struct StateFunction {
  FieldFunction rho;
  std::array<FieldFunction, 3> velocity;  ///< An empty one is zero.
  FieldFunction p;
};

enum class BoundaryKind { periodic, wall, outflow, state, conditional };

/// One side of the grid. Its functions are evaluated at the centres of the cells beyond that side, and a
/// condition at the first layer of them.
struct Boundary {
  BoundaryKind kind = BoundaryKind::periodic;
  StateFunction state;             ///< for `state`
  FieldFunction where;             ///< for `conditional`
  std::vector<Boundary> branches;  ///< for `conditional`: where that is not zero, and elsewhere
  bool steady = false;             ///< Promises that `state` and `where` ignore the time, which is faster.
};

/// Energy added to the initial state as heat. It is even within the radius, but for a taper over the last
/// cell's width, and sums to exactly `energy` on the grid. A radius too small to reach a cell is widened.
struct Deposit {
  double energy = 0;
  Point at{};
  double radius = 0;
};

struct Gas {
  double gamma = 1.4;
  double gas_constant = 1;
};

/// What acts on the gas besides its own fluxes. Scheme::positivity does not limit it.
struct Sources {
  /// An acceleration. A wall mirrors the state, so a gas in hydrostatic balance stirs a little beside one.
  Point gravity{};
};

struct Scheme {
  int order = 5;  ///< 5, 7 or 9
  Precision precision = Precision::fp64;
  double speed_factor = 1;  ///< Multiplies the Lax-Friedrichs speed.
  Variables variables = Variables::component;
  bool positivity = false;  ///< Keeps density and pressure positive, at Courant numbers up to 0.5.
  Splitting splitting = Splitting::global;
  bool hybrid =
      false;  ///< Uses WENO only where the flow is rough, and skips the gas that no wave has reached.

  /// The fastest robust choice for flows with shocks. It goes with TimeSettings::automatic.
  static constexpr Scheme for_shocks() {
    return {.precision = Precision::automatic,
            .variables = Variables::characteristic,
            .positivity = true,
            .splitting = Splitting::local,
            .hybrid = true};
  }
};

/// The scheme's own, or for `automatic` the fastest on that device that keeps the order. Collective.
Precision chosen_precision(const Scheme& scheme, const Execution& execution);

struct TimeSettings {
  double end = 0;
  std::optional<double> dt;  ///< Without it, dt = cfl / Σ (speed / spacing) over the axes.
  double cfl = 0.5;
  Index max_steps = std::numeric_limits<Index>::max();
  bool retry = false;  ///< Takes a step again at a lower Courant number if `cfl` proves too bold for it.

  /// The longest steps that work.
  static constexpr TimeSettings automatic(double end) {
    return {.end = end, .dt = {}, .cfl = 1.2, .retry = true};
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
  std::vector<Quantity> wanted;  ///< The peaks among these are tracked; other quantities are always there.
  std::vector<Point> probes;     ///< Where the state is sampled after every step.
  Sources sources{};
};

/// A stored state to go on from. Each function fills this rank's block.
struct Checkpoint {
  double time = 0;
  Index step = 0;
  std::function<void(int variable, Field& field)> conserved;  ///< numbered as in Simulation::conserved
  std::function<void(Quantity peak, Field& field)> peak;      ///< One that is left at zero starts afresh.
  Index retried_steps = 0;
};

/// The state at a point.
struct GasState {
  double rho = 1;
  Point velocity{};
  double p = 1;
};

struct ProbeSample {
  double time = 0;
  std::vector<GasState> states;  ///< one for each probe, interpolated linearly between cell centres
};

/// Integrals over the domain.
struct Totals {
  double mass = 0;
  double energy = 0;
};

struct Range {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
};

/// Over the domain.
struct Ranges {
  Range rho;
  Range p;
  Range speed;
};

/// Throws InputError unless the problem can be solved. It does not evaluate the initial state.
void validate(const Problem& problem);

/// The bytes that a Simulation holds on one rank's device. Throws InputError if the grid is too small to be
/// shared among that many ranks.
double memory_needed(const Problem& problem, int ranks = 1);

/// Throws CapacityError unless the ranks can share the grid, and their devices have the memory free.
/// Collective.
void require_room(const Problem& problem, const Execution& execution);

/// With several ranks, each holds one block of the grid, and every function that computes is
/// collective. The fields are the same, to the bit, on any number of ranks.
class Simulation {
 public:
  /// Throws InputError for an invalid problem or an unphysical initial state, and CapacityError as
  /// require_room does.
  Simulation(const Problem& problem, const Execution& execution);
  /// Goes on exactly as the stored run would have.
  Simulation(const Problem& problem, const Execution& execution, const Checkpoint& checkpoint);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Steps until exactly the given time or the given step number, or the problem's end if that is sooner.
  /// It throws NumericalError on a blow-up and InputError for an unphysical boundary state, and then keeps
  /// the last good state.
  void advance(double until_time = std::numeric_limits<double>::infinity(),
               Index until_step = std::numeric_limits<Index>::max());

  [[nodiscard]] bool finished() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] Index steps() const;
  /// How many of those took more than one attempt.
  [[nodiscard]] Index retried_steps() const;
  /// This rank's cells.
  [[nodiscard]] Block block() const;

  [[nodiscard]] Field field(Quantity quantity) const;
  /// Per volume: variable 0 is mass, then comes momentum along each axis of the grid, then total energy.
  [[nodiscard]] Field conserved(int variable) const;
  [[nodiscard]] Totals totals() const;
  [[nodiscard]] Ranges ranges() const;
  /// The samples since the last call. The first of all is of the starting state.
  [[nodiscard]] std::vector<ProbeSample> take_probe_samples();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

/// Two uniform states that meet at a plane at time 0.
struct RiemannProblem {
  GasState left;
  GasState right;
  double at = 0;
  int axis = 0;
};

/// Its exact solution in an unbounded gas, a vacuum included. Throws InputError for an unphysical state.
StateFunction exact_solution(const RiemannProblem& riemann, const Gas& gas);

struct ErrorNorms {
  double l1 = 0;    ///< mean
  double l2 = 0;    ///< root mean square
  double linf = 0;  ///< maximum
};

/// Over the blocks of all ranks. Collective.
ErrorNorms error_norms(const Field& computed, const FieldFunction& exact, double time,
                       const Communicator& ranks = {});

/// The least-squares slope of log(error) against log(1 / cells). NaN if an error is zero. Throws
/// InputError if a grid lacks its error.
double fitted_order(std::span<const Index> cells, std::span<const double> errors);

}  // namespace brink
