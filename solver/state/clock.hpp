#pragma once

#include <array>
#include <cmath>

#include "platform/device/portable.hpp"
#include "reconstruction/sliding_stencil.hpp"
#include "solver/state/state_check.hpp"

namespace brink::solver {

/// The times within a step at which the stages need boundaries and sources.
enum StageTime { step_start, step_middle, step_end, stage_times };

BRINK_PORTABLE StageTime time_of_stage(int stage) {
  return static_cast<StageTime>((stage + 1) / 2);
}

/// What has been found in evaluating the boundaries and the sources.
struct InputFindings {
  /// Of the states given beyond the grid, by where they are evaluated.
  WaveSpeeds speed_on_host{};
  WaveSpeeds speed_on_device{};
  bool has_outrun = false;  ///< whether they have shortened the step
  int is_bad = 0;           ///< It stops the clock, and the host finds out what is wrong.

  BRINK_PORTABLE WaveSpeeds take_speeds() {
    WaveSpeeds speeds = speed_on_host;
    for (int axis = 0; axis < 3; ++axis) raise_to(speeds[axis], speed_on_device[axis]);
    speed_on_device = {};
    return speeds;
  }
};

/// Chooses the time steps. It lives in device memory, so that the GPU takes many steps without the host;
/// steps that were queued past the stop do nothing.
struct Clock {
  double fixed_dt = 0;  ///< 0 leaves the step to `cfl`
  double cfl = 0;
  bool is_automatic = false;  ///< whether a step that goes wrong is taken again at a lower Courant number
  int attempts = 1;           ///< that a step may take; all but the first treat every face as rough
  double speed_factor = 1;
  bool splits_locally = false;
  std::array<double, 3> inverse_spacing{};

  double quiet_time = 0;    ///< after the last rise of a load, at which the loads have settled
  double burning_time = 0;  ///< before which no quiet counts
  bool stops_once_settled = false;
  bool has_settled = false;

  double stop_time = 0;
  Index stop_step = 0;
  Index batch_start = 0;  ///< the step at which the host last looked

  double time = 0;
  Index step = 0;
  Index retried_steps = 0;
  int attempt = 0;
  bool has_advanced = false;  ///< whether the last attempt was kept
  double previous_time = 0;
  Index probing_step = -1;  ///< in which no tile is skipped
  WaveSpeeds flow_speed{};
  double fastest_wave = 0;  ///< in any direction
  double largest_density = 0;
  double side_rate = 0;
  bool is_strained = false;     ///< whether the state is more than its precision can hold
  WaveSpeeds boundary_speed{};  ///< of the states given beyond the grid

  bool running = false;
  WaveSpeeds splitting_speed{};
  std::array<double, 3> flux_scale{};  ///< for the reconstruction of mass, momentum and energy
  double dt = 0;
  double next_time = 0;
  StateCheck check;
  InputFindings input;

  [[nodiscard]] BRINK_PORTABLE double time_at(StageTime when) const {
    if (when == step_middle) return time + 0.5 * dt;
    return when == step_start ? time : next_time;
  }

  /// Σ speed / spacing over the axes. It is unfused, so that host and device choose the same step.
  [[nodiscard]] BRINK_PORTABLE double splitting_rate() const {
    double rate = 0;
    for (int axis = 0; axis < 3; ++axis)
      rate += unfused_product(splitting_speed[axis], inverse_spacing[axis]);
    return rate;
  }

  /// Times dt, this is the Courant number.
  [[nodiscard]] BRINK_PORTABLE double crossing_rate() const {
    return speed_factor < 1 ? splitting_rate() / speed_factor : splitting_rate();
  }

  [[nodiscard]] BRINK_PORTABLE double scale_of(int variable, int dimensions) const {
    return flux_scale[static_cast<int>(variable > 0) + static_cast<int>(variable > dimensions)];
  }

  /// Takes over the speeds of the checked state.
  BRINK_PORTABLE void adopt_speeds() {
    flow_speed = check.speed;
    fastest_wave = check.fastest;
    largest_density = check.density;
    side_rate = check.side_rate;
    is_strained = check.strained != 0;
    check = {};
  }

  /// Times a speed and dt, this is the Courant number of a wave along the grid's diagonal.
  [[nodiscard]] BRINK_PORTABLE double diagonal_rate() const {
    double sum = 0;
    for (const double inverse : inverse_spacing) sum += unfused_product(inverse, inverse);
    return std::sqrt(sum);
  }

  /// Beside a halo that stays smooth whatever the gas does, WENO leans on it and damps harder. At a corner, a
  /// spike can then feed itself from a Courant number of 1.9.
  [[nodiscard]] BRINK_PORTABLE double most_for_the_sides() const {
    constexpr double at_a_side = 1.7;
    if (side_rate == 0) return cfl;
    double beyond = 0;
    for (int axis = 0; axis < 3; ++axis)
      beyond += unfused_product(boundary_speed[axis], inverse_spacing[axis]);
    return splits_locally ? at_a_side * (splitting_rate() / (speed_factor * larger(side_rate, beyond)))
                          : at_a_side;
  }

  /// The scheme's damping adds up over the axes. RK4 bears it up to a Courant number of 2.6 in smooth gas,
  /// but a spike can feed itself from 2.15, and in a nook from 2. A wave runs in one direction, and is stable
  /// up to 1.6. A shock also rings if it crosses most of a cell in one step. The first steps are shorter,
  /// because a jump in the initial state sends out faster waves than its cells show.
  [[nodiscard]] BRINK_PORTABLE double bold_courant_number() const {
    constexpr double along_an_axis = 0.8;
    constexpr double along_the_diagonal = 1.28;
    double of_an_axis = 0;
    double fastest = unfused_product(speed_factor, fastest_wave);
    for (int axis = 0; axis < 3; ++axis) {
      of_an_axis = larger(of_an_axis, unfused_product(splitting_speed[axis], inverse_spacing[axis]));
      fastest = larger(fastest, splitting_speed[axis]);
    }
    const double rate = splitting_rate();
    const double most = smaller(along_an_axis * (rate / of_an_axis),
                                along_the_diagonal * larger(1.0, rate / (fastest * diagonal_rate())));
    return smaller(smaller(cfl, most), most_for_the_sides()) *
           smaller(1.0, static_cast<double>(step + 16) / 32);
  }

  /// Positivity is proved up to 0.5, and the lowest leaves room for sources and speeds that grow within a
  /// step.
  [[nodiscard]] BRINK_PORTABLE double courant_number() const {
    if (!is_automatic) return cfl;
    return attempt == 0 ? bold_courant_number() : smaller(bold_courant_number(), attempt == 1 ? 0.5 : 0.1);
  }

  /// Whether the checked state is to be thrown away for another attempt. A bold step is not trusted if a
  /// stage was unphysical, or if the waves sped up to near RK4's limits of stability.
  [[nodiscard]] BRINK_PORTABLE bool needs_retry() const {
    if (!running || attempt + 1 == attempts) return false;
    if (check.failed_place != no_failure) return true;
    double rate = 0;
    for (int axis = 0; axis < 3; ++axis) rate += unfused_product(check.speed[axis], inverse_spacing[axis]);
    const double of_a_wave = smaller(rate, check.fastest * diagonal_rate());
    return is_automatic && (check.overshot != 0 || rate * dt > 2.6 || of_a_wave * dt > 1.5);
  }

  [[nodiscard]] BRINK_PORTABLE bool is_quiet_at(double now, double last_rise) const {
    return now > larger(last_rise, burning_time) + quiet_time;
  }
  [[nodiscard]] BRINK_PORTABLE bool is_done() const { return stops_once_settled && has_settled; }

  BRINK_PORTABLE void plan_step() {
    for (int axis = 0; axis < 3; ++axis) {
      splitting_speed[axis] = speed_factor * std::fmax(flow_speed[axis], boundary_speed[axis]);
    }
    const double fastest = larger(splitting_speed[0], larger(splitting_speed[1], splitting_speed[2]));
    double flux = largest_density;
    for (double& scale : flux_scale) scale = weno::common_scale(flux *= fastest);
    const double wanted = fixed_dt > 0 ? fixed_dt : courant_number() / crossing_rate();
    // Stretching the last step a little leaves no sliver after it. A Courant number is a limit, so it bends
    // less.
    const double longest = (fixed_dt > 0 ? 1.001 : 1.000001) * wanted;
    next_time = stop_time - time <= longest ? stop_time : time + wanted;
    dt = next_time - time;  // so that the steps sum to the time, whatever the rounding
    running = dt > 0 && step < stop_step && check.failed_place == no_failure && !is_done() && !is_strained;
  }

  /// Once the input has been evaluated at the step's start.
  BRINK_PORTABLE void plan_with_input() {
    if (input.is_bad != 0) return;
    boundary_speed = input.take_speeds();
    plan_step();
  }

  /// Once it has been evaluated at the later times. A boundary that turns much faster within the step, as
  /// when a jet starts, needs a shorter one.
  BRINK_PORTABLE void shorten_if_outrun() {
    const WaveSpeeds later = input.take_speeds();
    input.has_outrun = false;
    if (!running || input.is_bad != 0) return;
    for (int axis = 0; axis < 3; ++axis) {
      input.has_outrun =
          input.has_outrun || later[axis] > 1.01 * larger(flow_speed[axis], boundary_speed[axis]);
      raise_to(boundary_speed[axis], later[axis]);
    }
    if (input.has_outrun) plan_step();
  }

  BRINK_PORTABLE void finish_step(double last_rise) {
    has_advanced = false;
    if (input.is_bad != 0) {
      running = false;
      return;
    }
    if (needs_retry()) {
      ++attempt;
      check = {};
      plan_step();
    } else if (running && check.failed_place == no_failure) {
      has_advanced = true;
      previous_time = time;
      time = next_time;
      has_settled = is_quiet_at(time, last_rise);
      ++step;
      retried_steps += attempt > 0 ? 1 : 0;
      attempt = 0;
      adopt_speeds();
      plan_step();
    } else {
      running = false;
    }
  }
};

/// A loop body that ends a step where the clock lives.
struct FinishStep {
  Clock* clock;
  const double* last_rise;
  BRINK_PORTABLE void operator()(Index /*row*/, Index /*column*/) const { clock->finish_step(*last_rise); }
};

/// Likewise for the two parts of planning one.
struct PlanStep {
  Clock* clock;
  bool is_first_part;
  BRINK_PORTABLE void operator()(Index /*row*/, Index /*column*/) const {
    is_first_part ? clock->plan_with_input() : clock->shorten_if_outrun();
  }
};

}  // namespace brink::solver
