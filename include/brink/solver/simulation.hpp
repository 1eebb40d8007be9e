// A problem as it runs, and what can be read from it.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "brink/execution.hpp"
#include "brink/field.hpp"
#include "brink/solver/problem.hpp"
#include "brink/table.hpp"

namespace brink {

namespace solver {
/// Only a job can read these.
class WallSensors;
}  // namespace solver

/// How a burst came onto the grid.
struct Handover {
  double front = 0;  ///< its radius
  std::string
      obstacle;  ///< what kept the radial run short, such as "the solid 'store'"; empty if nothing did
};

/// What a run remembers besides its fields. A list that is short or empty starts afresh.
struct GaugeMemory {
  std::vector<std::vector<double>> probes;
  std::vector<std::vector<double>> solids;
  std::optional<double> last_rise;              ///< the last time at which a load rose anywhere
  std::vector<std::optional<double>> failures;  ///< the time at which each solid failed
  Table buildings;                              ///< a key, and what the force on that building has been
  Table walls;                                  ///< a cell's number, and its loads
};

/// A stored state to go on from. Each function fills this rank's block.
struct Checkpoint {
  double time = 0;
  Index step = 0;
  std::function<void(int variable, Field& field)> conserved;  ///< numbered as in Simulation::conserved
  /// For each of remembered_quantities(). One that is left at zero starts afresh.
  std::function<void(Quantity peak, Field& field)> peak;
  Index retried_steps = 0;
  GaugeMemory gauges{};
};

struct ProbeSample {
  double time = 0;
  std::vector<GasState> states;  ///< one for each probe, interpolated linearly between cell centres
  std::vector<double> overpressures;
};

/// Integrals over the gas. On a cylindrical grid they are for each unit of length.
struct Totals {
  double mass = 0;
  double energy = 0;              ///< without the heat of what is still to burn
  std::vector<double> integrals;  ///< of Problem::integrands
};

struct HistorySample {
  double time = 0;
  Totals totals;
  std::vector<Point> forces;  ///< of the overpressure, on each solid
};

/// What a probe or a solid has borne so far.
struct Gauge {
  /// A probe has every load. A solid has `peak_overpressure`, its range and its time, which are of the size
  /// of its net force.
  std::map<Quantity, double> loads;
  bool may_rise = false;  ///< whether a longer run could raise them
  /// These two are of a solid that can fail. The first is the peak of its net force, over its area.
  std::optional<double> pressure_across = std::nullopt;
  std::optional<double> time_of_failure = std::nullopt;
};

struct Gauges {
  std::vector<Gauge> probes;
  std::vector<Gauge> solids;  ///< if the problem keeps a history
  std::vector<Gauge> buildings;
};

/// A face of a cell of gas that is mostly wall.
struct WettedFace {
  Index3 gas_cell{};
  int side = 0;  ///< of that cell: x lower, x upper, y lower and so on
  Index solid = 0;
};

struct Range {
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();
};

/// Over the gas.
struct Ranges {
  Range rho;
  Range p;
  Range speed;
};

/// The fields that a checkpoint holds besides the conserved variables.
std::vector<Quantity> remembered_quantities(const Problem& problem);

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
  /// require_room does. While it follows bursts, its progress may throw.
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
  /// Whether it is at its end, and not merely at TimeSettings::max_steps.
  [[nodiscard]] bool reached_the_end() const;
  /// Whether no load has risen for so long that none can. It needs a load among the wanted quantities.
  [[nodiscard]] bool has_settled() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] Index steps() const;
  /// How many of those took more than one attempt.
  [[nodiscard]] Index retried_steps() const;
  /// At present: `fp32` or `fp64`.
  [[nodiscard]] StatePrecision state_precision() const;
  /// This rank's cells.
  [[nodiscard]] Block block() const;

  [[nodiscard]] Field field(Quantity quantity) const;
  /// The same in one layer of cells across z. It is empty on a rank that has none of them.
  [[nodiscard]] Field layer(Quantity quantity, Index z) const;
  /// Per volume: variable 0 is mass, then comes momentum along each axis of the grid, then total energy,
  /// and then any carried densities.
  [[nodiscard]] Field conserved(int variable) const;
  [[nodiscard]] Totals totals() const;
  [[nodiscard]] Ranges ranges() const;
  /// The samples since the last call. The first of all is of the starting state.
  [[nodiscard]] std::vector<ProbeSample> take_probe_samples();
  /// Likewise, if the problem keeps a history: of every step if there are solids, and otherwise of every
  /// 16th.
  [[nodiscard]] std::vector<HistorySample> take_history();
  [[nodiscard]] Gauges gauges();
  [[nodiscard]] GaugeMemory gauge_memory();
  /// Of this rank's cells of gas.
  [[nodiscard]] const std::vector<WettedFace>& wetted_faces() const;
  /// Null without buildings. It lasts until the next step.
  [[nodiscard]] solver::WallSensors* wall_sensors() const;
  /// In how many cells each solid is drawn.
  [[nodiscard]] std::vector<Index> solid_cells() const;
  /// One for each burst; none after a checkpoint.
  [[nodiscard]] const std::vector<Handover>& handovers() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace brink
