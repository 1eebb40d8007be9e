#include "solver/stepping/planner.hpp"

#include <fmt/format.h>

#include <utility>

#include "brink/errors.hpp"
#include "platform/device/loops.hpp"

namespace brink::solver {

bool Planner::needs_host() const {
  return (boundaries_->vary_in_time() && !boundaries_->vary_on_device()) || rates_->vary_on_host();
}

void Planner::plan(Clock& clock) {
  evaluate(clock, Moments::start);
  clock.plan_with_input();
  if (clock.running && plans_each_step()) {
    evaluate(clock, Moments::later);
    clock.shorten_if_outrun();
    if (clock.input.has_outrun) evaluate(clock, Moments::later_again);
  }
  boundaries_->upload();
}

void Planner::queue_plan() const {
  if (!boundaries_->vary_on_device()) return;
  Clock* const clock = device_clock_->data();
  for (const Moments moments : {Moments::start, Moments::later}) {
    boundaries_->queue_tables(clock, moments);
    for_each_entry(domain_->queue(), 1, 1, PlanStep{clock, moments == Moments::start});
  }
  boundaries_->queue_tables(clock, Moments::later_again);
}

void Planner::evaluate(Clock& clock, Moments moments) {
  WaveSpeeds speeds{};
  domain_->ranks.together([&] {
    for (const StageTime when : {step_start, step_middle, step_end}) {
      if ((when == step_start) != (moments == Moments::start)) continue;
      const WaveSpeeds then = boundaries_->evaluate(when, clock.time_at(when));
      for (int axis = 0; axis < 3; ++axis) raise_to(speeds[axis], then[axis]);
      rates_->evaluate(when, clock.time_at(when));
    }
  });
  domain_->ranks.max(speeds);
  clock.input.speed_on_host = speeds;
  if (!boundaries_->vary_on_device()) return;
  device_clock_->write({&clock, 1});
  boundaries_->queue_tables(device_clock_->data(), moments);
  device_clock_->read({&clock, 1});
  refuse_bad_input(clock);
  domain_->ranks.max(clock.input.speed_on_device);
}

void Planner::refuse_bad_input(Clock& clock) {
  if (!boundaries_->vary_on_device() && !rates_->vary_on_device()) return;
  if (domain_->ranks.max(static_cast<double>(std::exchange(clock.input.is_bad, 0))) == 0) return;
  clock.check = {};
  clock.has_advanced = false;
  for (const StageTime when : {step_start, step_middle, step_end}) {
    domain_->ranks.together([&] {
      boundaries_->check_on_host(clock.time_at(when));
      rates_->check_on_host(clock.time_at(when));
    });
  }
  throw InputError(fmt::format(
      "after time {:.6g}, a boundary or a source is within rounding of a value that is not allowed",
      clock.time));
}

}  // namespace brink::solver
