// The compressible Euler equations on a uniform grid: WENO-Z, global Lax-Friedrichs splitting and RK4.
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

enum class Boundary { periodic, wall, outflow };

/// Where the reconstruction computes. The state is FP64 in all of them.
enum class Precision { fp64, w32p64, df };

/// A peak is the largest value that a cell has had at the end of any step, or initially.
enum class Quantity { rho, u, v, w, p, mach, temperature, peak_p, peak_rho, peak_mach };

/// Fills a field with its values at the given time.
using FieldFunction = std::function<void(Field& field, double time)>;

struct StateFunction {
  FieldFunction rho;
  std::array<FieldFunction, 3> velocity;  ///< An empty one is zero.
  FieldFunction p;
};

struct Gas {
  double gamma = 1.4;
  double gas_constant = 1;
};

struct Scheme {
  int order = 5;  ///< 5, 7 or 9
  Precision precision = Precision::fp64;
  double speed_factor = 1;  ///< Multiplies the Lax-Friedrichs speed.
};

struct TimeSettings {
  double end = 0;
  std::optional<double> dt;  ///< Without it, dt = cfl / Σ (speed / spacing) over the axes.
  double cfl = 0.5;
  Index max_steps = std::numeric_limits<Index>::max();
};

struct Problem {
  Gas gas;
  Grid grid;
  std::array<std::array<Boundary, 2>, 3> boundaries{};  ///< By axis, then lower and upper side.
  StateFunction initial;
  Scheme scheme;
  TimeSettings time;
  std::vector<Quantity> wanted;  ///< The peaks among these are tracked; other quantities are always there.
};

/// Integrals over the domain.
struct Totals {
  double mass = 0;
  double energy = 0;
};

/// Throws InputError unless the problem can be solved. It does not evaluate the initial state.
void validate(const Problem& problem);

/// The bytes that a Simulation holds on its device.
double memory_needed(const Problem& problem);

class Simulation {
 public:
  /// Throws InputError for an invalid problem or an unphysical initial state.
  Simulation(const Problem& problem, const Execution& execution);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Steps until exactly the given time or the given step number, or the problem's end if that is sooner.
  /// On a blow-up it throws NumericalError and keeps the last good state.
  void advance(double until_time = std::numeric_limits<double>::infinity(),
               Index until_step = std::numeric_limits<Index>::max());

  [[nodiscard]] bool finished() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] Index steps() const;

  [[nodiscard]] Field field(Quantity quantity) const;
  /// Per volume: variable 0 is mass, then comes momentum along each axis of the grid, then total energy.
  [[nodiscard]] Field conserved(int variable) const;
  [[nodiscard]] Totals totals() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

struct ErrorNorms {
  double l1 = 0;    ///< mean
  double l2 = 0;    ///< root mean square
  double linf = 0;  ///< maximum
};

ErrorNorms error_norms(const Field& computed, const FieldFunction& exact, double time);

/// The least-squares slope of log(error) against log(1 / cells). NaN if an error is zero.
double fitted_order(std::span<const Index> cells, std::span<const double> errors);

}  // namespace brink
