#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "brink/errors.hpp"
#include "brink/solver.hpp"
#include "platform/buffer.hpp"
#include "platform/require.hpp"
#include "solver/fields.hpp"
#include "solver/initial_state.hpp"
#include "solver/problem.hpp"
#include "solver/stepper.hpp"

namespace brink {

using namespace solver;

namespace {

template <class Arrays>
Peaks pointers_to(Arrays& peaks) {
  const auto pointer = [&](Quantity peak) { return peaks.contains(peak) ? peaks.at(peak).data() : nullptr; };
  return {.p = pointer(Quantity::peak_p),
          .rho = pointer(Quantity::peak_rho),
          .mach = pointer(Quantity::peak_mach)};
}

Clock clock_for(const Problem& problem) {
  Clock clock{.fixed_dt = problem.time.dt.value_or(0),
              .cfl = problem.time.cfl,
              .speed_factor = problem.scheme.speed_factor};
  for (int axis = 0; axis < problem.grid.dimensions; ++axis) {
    clock.inverse_spacing[axis] = 1 / problem.grid.spacing(axis);
  }
  return clock;
}

}  // namespace

class Simulation::Implementation {
 public:
  Implementation(const Problem& problem, const Execution& execution)
      : problem_(problem),
        execution_(execution),
        layout_(layout_of(problem)),
        stepper_(choose_stepper(execution.device, problem.grid.dimensions, problem.scheme)),
        queue_(make_queue(execution.device)),
        host_state_(initial_state(problem, layout_)),
        clock_(clock_for(problem)),
        device_clock_(*queue_, 1) {
    for (Buffer<double>& copy : states_) copy = Buffer<double>(*queue_, std::ssize(host_state_));
    states_[0].write(host_state_);
    survey_initial_state();
    system_ = {.layout = layout_,
               .gamma = problem.gas.gamma,
               .boundaries = problem.boundaries,
               .even_state = states_[0].data(),
               .odd_state = states_[1].data(),
               .stage_state = states_[2].data(),
               .rate_sum = states_[3].data(),
               .peaks = pointers_to(peaks_),
               .clock = device_clock_.data()};
  }

  void advance(double until_time, Index until_step) {
    clock_.stop_time = std::min(until_time, problem_.time.end);
    clock_.stop_step = std::min(until_step, problem_.time.max_steps);
    clock_.plan_step();
    device_clock_.write({&clock_, 1});
    while (clock_.running) {
      for (Index left = batch_size(); left > 0; --left) stepper_(system_, *queue_);
      device_clock_.read({&clock_, 1});
      execution_.report("solving", std::max(clock_.time / problem_.time.end,
                                            static_cast<double>(clock_.step) /
                                                static_cast<double>(problem_.time.max_steps)));
    }
    if (clock_.survey.failed_place != no_failure) throw NumericalError(describe_blow_up());
    if (clock_.time < clock_.stop_time && clock_.step < clock_.stop_step) {
      throw NumericalError(
          fmt::format("the time step vanished at step {}, time {:.6g}", clock_.step, clock_.time));
    }
  }

  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }

  Field field(Quantity quantity) {
    if (std::ranges::find(peak_quantities, quantity) == peak_quantities.end()) {
      return derive(quantity, problem_, layout_, host_state());
    }
    require(peaks_.contains(quantity), "a peak must be listed in Problem::wanted before it can be read");
    return interior_of(problem_.grid, layout_, peaks_.at(quantity).to_host().data());
  }

  Field conserved(int variable) {
    require(variable >= 0 && variable < layout_.variables(), "there is no conserved variable {}", variable);
    return interior_of(problem_.grid, layout_, host_state() + variable * layout_.size);
  }

 private:
  void survey_initial_state() {
    std::map<Quantity, std::vector<double>> host_peaks;
    for (const Quantity peak : peak_quantities) {
      if (wants(problem_, peak)) host_peaks[peak].resize(layout_.size);
    }
    clock_.survey = survey_state(layout_, host_state_.data(), problem_.gas.gamma, pointers_to(host_peaks));
    if (const Index place = clock_.survey.failed_place; place != no_failure) {
      throw InputError(
          fmt::format("at {}, the initial pressure is lost to rounding beside the kinetic energy",
                      describe_position(problem_.grid, layout_.cell_at(place))));
    }
    clock_.adopt_survey();
    for (const auto& [peak, values] : host_peaks) peaks_[peak] = Buffer<double>(*queue_, values);
  }

  /// The steps to queue before looking at the clock again: about those left, within a tenth of a second.
  [[nodiscard]] Index batch_size() const {
    const double cell_steps = execution_.device == Device::gpu ? 2e8 : 1e6;
    const double affordable = std::clamp(cell_steps / static_cast<double>(problem_.grid.size()), 1.0, 512.0);
    const double left = std::ceil((clock_.stop_time - clock_.time) / clock_.dt);
    return std::min(static_cast<Index>(std::min(affordable, left)), clock_.stop_step - clock_.step);
  }

  const double* host_state() {
    if (host_step_ != clock_.step) states_[clock_.step % 2].read(host_state_);
    host_step_ = clock_.step;
    return host_state_.data();
  }

  [[nodiscard]] std::string describe_blow_up() const {
    const Index place = clock_.survey.failed_place;
    const auto [rho, p] = with_dimensions(layout_.dimensions, [&]<int Dim>() {
      Conserved<Dim> q{};
      for (int v = 0; v < Dim + 2; ++v)
        states_[(clock_.step + 1) % 2].read({&q[v], 1}, v * layout_.size + place);
      return std::pair(q[0], to_primitive<Dim>(q, problem_.gas.gamma).p);
    });
    const bool rho_failed = !is_positive(rho);
    const double value = rho_failed ? rho : p;
    return fmt::format(
        "the flow blew up in step {}, after time {:.6g}: {} became {:.6g} at {}. The Courant number was "
        "{:.3g}; "
        "try a smaller {}, a lower order or a smoother initial state",
        clock_.step + 1, clock_.time, rho_failed ? "rho" : "p", std::isnan(value) ? std::abs(value) : value,
        describe_position(problem_.grid, layout_.cell_at(place)), clock_.dt * clock_.crossing_rate(),
        problem_.time.dt ? "dt" : "cfl");
  }

  Problem problem_;
  Execution execution_;
  Layout layout_;
  Stepper stepper_;
  std::unique_ptr<Queue> queue_;

  std::vector<double> host_state_;
  Index host_step_ = 0;
  Clock clock_;

  Buffer<Clock> device_clock_;
  std::array<Buffer<double>, 4> states_;
  std::map<Quantity, Buffer<double>> peaks_;
  System system_;
};

Simulation::Simulation(const Problem& problem, const Execution& execution) {
  validate(problem);
  require_memory(execution.device, memory_needed(problem), "this grid", "use fewer cells");
  implementation_ = std::make_unique<Implementation>(problem, execution);
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::advance(double until_time, Index until_step) {
  implementation_->advance(until_time, until_step);
}

bool Simulation::finished() const {
  const TimeSettings& limits = implementation_->problem().time;
  return time() >= limits.end || steps() >= limits.max_steps;
}

double Simulation::time() const {
  return implementation_->clock().time;
}

Index Simulation::steps() const {
  return implementation_->clock().step;
}

Field Simulation::field(Quantity quantity) const {
  return implementation_->field(quantity);
}

Field Simulation::conserved(int variable) const {
  return implementation_->conserved(variable);
}

Totals Simulation::totals() const {
  const int energy = implementation_->problem().grid.dimensions + 1;
  return {.mass = integral(conserved(0)), .energy = integral(conserved(energy))};
}

}  // namespace brink
