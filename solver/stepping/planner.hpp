#pragma once

#include "solver/boundary/boundaries.hpp"
#include "solver/boundary/given_rates.hpp"

namespace brink::solver {

/// Evaluates the boundaries and the sources for the next step, and lets the clock choose its length by them.
class Planner {
 public:
  /// All must outlive this.
  Planner(const Domain& domain, Boundaries& boundaries, GivenRates& rates, Buffer<Clock>& device_clock)
      : domain_(&domain), boundaries_(&boundaries), rates_(&rates), device_clock_(&device_clock) {}

  /// Whether the user's own functions vary in time.
  [[nodiscard]] bool needs_host() const;
  /// Whether a step needs more of a plan than the clock makes as it ends the last.
  [[nodiscard]] bool plans_each_step() const { return boundaries_->vary_in_time() || rates_->vary_on_host(); }

  /// With the host's copy of the clock. Collective.
  void plan(Clock& clock);
  /// The same on the device, for one rank that needs no host.
  void queue_plan() const;
  /// Throws InputError if the device has found bad input. Collective.
  void refuse_bad_input(Clock& clock);

 private:
  void evaluate(Clock& clock, Moments moments);

  const Domain* domain_;
  Boundaries* boundaries_;
  GivenRates* rates_;
  Buffer<Clock>* device_clock_;
};

}  // namespace brink::solver
