#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "brink/errors.hpp"
#include "brink/solver.hpp"
#include "platform/device/buffer.hpp"
#include "platform/require.hpp"
#include "solver/diagnostics/fields.hpp"
#include "solver/diagnostics/survey.hpp"
#include "solver/physics/initial_state.hpp"
#include "solver/problem.hpp"
#include "solver/stepper.hpp"

namespace brink {

using namespace solver;

namespace {

/// What might prevent a blow-up, likeliest first.
std::string remedies(const Problem& problem, double courant) {
  const char* const shorter = problem.time.dt ? "a smaller dt" : "a smaller cfl";
  std::vector<const char*> list;
  if (!problem.scheme.positivity) list.push_back("positivity: true");
  if (problem.scheme.variables == Variables::component) list.push_back("variables: characteristic");
  if (problem.scheme.speed_factor < 1) list.push_back("speed_factor: 1");
  if (problem.scheme.order > 5) list.push_back("a lower order");
  list.insert(courant > 0.501 ? list.begin() : list.end(), shorter);
  return fmt::format("{}", fmt::join(list, ", or "));
}

}  // namespace

class Simulation::Implementation {
 public:
  Implementation(const Problem& problem, const Execution& execution, const Checkpoint* checkpoint)
      : problem_(problem), ranks_(execution.ranks) {
    require_room(problem, execution);
    problem_.scheme.precision = chosen_precision(problem.scheme, execution);
    subdomain_ = subdomain_of(problem, ranks_.size(), ranks_.rank());
    std::unique_ptr<StateLoader> loader;
    ranks_.together([&] {
      allocate(execution);
      loader = std::make_unique<StateLoader>(problem_, subdomain_, *queue_, states_[3].data());
      checkpoint != nullptr ? load_stored(*checkpoint, *loader) : loader->load_initial(states_[0].data());
    });
    if (checkpoint == nullptr && problem.deposit)
      loader->add_deposit(*problem.deposit, ranks_, states_[0].data());

    const Checkpoint& start = checkpoint != nullptr ? *checkpoint : Checkpoint{};
    stepper_->start(start.time, start.step, start.retried_steps);
    if (const auto& cell = stepper_->failed_cell()) {
      const std::string position = describe_position(problem.grid, *cell);
      require(checkpoint == nullptr, "at {}, the stored state has no positive density and pressure",
              position);
      throw InputError(
          fmt::format("at {}, the initial pressure is lost to rounding beside the kinetic energy", position));
    }
  }

  void advance(double until_time, Index until_step) {
    const bool paused = stepper_->advance(until_time, until_step);
    if (const auto& cell = stepper_->failed_cell()) {
      ranks_.together([&] {
        if (subdomain_.block.contains(*cell)) throw NumericalError(describe_blow_up(*cell));
      });
    }
    if (!paused && clock().time < clock().stop_time && clock().step < clock().stop_step) {
      throw NumericalError(fmt::format("the time step vanished in step {}, after time {:.6g}; try {}",
                                       clock().step + 1, clock().time, remedies(problem_, 0)));
    }
  }

  [[nodiscard]] const Clock& clock() const { return stepper_->clock(); }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Block& block() const { return subdomain_.block; }

  Field field(Quantity quantity) {
    if (is_peak(quantity)) {
      require(accumulated_.contains(quantity),
              "a peak must be listed in Problem::wanted before it can be read");
      return interior_of(problem_.grid, subdomain_,
                         accumulated_.at(quantity).data() + accumulators_.offset(clock().step), *queue_);
    }
    if (is_derivative(quantity) && halos_step_ != clock().step) {
      stepper_->refresh_halos();
      halos_step_ = clock().step;
    }
    return derive(quantity, problem_, subdomain_, state().data(), *queue_);
  }

  Field conserved(int variable) {
    const Layout& layout = subdomain_.layout;
    require(variable >= 0 && variable < layout.variables(), "there is no conserved variable {}", variable);
    return interior_of(problem_.grid, subdomain_, state().data() + variable * layout.size, *queue_);
  }

  [[nodiscard]] Totals totals() const {
    const Survey own = survey();
    const double volume = problem_.grid.cell_volume();
    return {.mass = ranks_.sum(own.mass.value() * volume), .energy = ranks_.sum(own.energy.value() * volume)};
  }

  [[nodiscard]] Ranges ranges() const {
    Ranges all = survey().ranges;
    for (Range* const range : {&all.rho, &all.p, &all.speed})
      *range = {ranks_.min(range->least), ranks_.max(range->most)};
    return all;
  }

  std::vector<ProbeSample> take_probe_samples() { return stepper_->probes().take_samples(ranks_); }

 private:
  void allocate(const Execution& execution) {
    const Layout& layout = subdomain_.layout;
    queue_ = make_queue(execution.device);
    for (Buffer<double>& copy : states_) copy = Buffer<double>(*queue_, layout.variables() * layout.size);
    accumulators_.copy_size = layout.size;
    for (int k = 0; k < accumulator_count; ++k) {
      const Quantity quantity = accumulated_quantities[k];
      if (wants(problem_, quantity))
        accumulators_.arrays[k] = (accumulated_[quantity] = Buffer<double>(*queue_, 2 * layout.size)).data();
    }
    const System system{.layout = layout,
                        .gamma = problem_.gas.gamma,
                        .scheme = problem_.scheme,
                        .sources = SourceTerms::of(problem_.sources),
                        .even_state = states_[0].data(),
                        .odd_state = states_[1].data(),
                        .first_stage = states_[2].data(),
                        .second_stage = states_[3].data(),
                        .accumulators = accumulators_};
    stepper_ = std::make_unique<Stepper>(problem_, subdomain_, system, execution, *queue_);
  }

  void load_stored(const Checkpoint& checkpoint, StateLoader& loader) const {
    const Layout& layout = subdomain_.layout;
    for (int variable = 0; variable < layout.variables(); ++variable) {
      loader.load([&](Field& field) { checkpoint.conserved(variable, field); },
                  states_[checkpoint.step % 2].data() + variable * layout.size);
    }
    if (!checkpoint.peak) return;
    for (const auto& peak : accumulated_) {
      loader.load([&](Field& field) { checkpoint.peak(peak.first, field); },
                  peak.second.data() + accumulators_.offset(checkpoint.step));
    }
  }

  [[nodiscard]] const Buffer<double>& state() const { return states_[clock().step % 2]; }
  [[nodiscard]] Survey survey() const {
    return survey_of(subdomain_.layout, state().data(), problem_.gas.gamma, *queue_);
  }

  [[nodiscard]] std::string describe_blow_up(const Index3& cell) const {
    const Buffer<double>& failed_state = states_[(clock().step + 1) % 2];
    const auto [rho, p] = with_dimensions(problem_.grid.dimensions, [&]<int Dim>() {
      Conserved<Dim> q{};
      for (int v = 0; v < Dim + 2; ++v) {
        failed_state.read({&q[v], 1}, v * subdomain_.layout.size + subdomain_.place_of(cell));
      }
      return std::pair(q[0], to_primitive<Dim>(q, problem_.gas.gamma).p);
    });
    const bool rho_failed = !is_positive(rho);
    const double courant = clock().dt * clock().crossing_rate();
    return fmt::format(
        "the flow blew up in step {}, after time {:.6g}: {} is {} at {}. "
        "The Courant number was {:.3g}; try {}",
        clock().step + 1, clock().time, rho_failed ? "rho" : "p", describe_value(rho_failed ? rho : p),
        describe_position(problem_.grid, cell), courant, remedies(problem_, courant));
  }

  Problem problem_;
  Communicator ranks_;
  Subdomain subdomain_;

  Index halos_step_ = -1;  ///< the last step whose halos were refreshed

  std::unique_ptr<Queue> queue_;
  std::array<Buffer<double>, 4> states_;
  std::map<Quantity, Buffer<double>> accumulated_;
  Accumulators accumulators_;
  std::unique_ptr<Stepper> stepper_;
};

Simulation::Simulation(const Problem& problem, const Execution& execution) {
  validate(problem);
  implementation_ = std::make_unique<Implementation>(problem, execution, nullptr);
}

Simulation::Simulation(const Problem& problem, const Execution& execution, const Checkpoint& checkpoint) {
  validate(problem);
  require(checkpoint.conserved != nullptr, "a checkpoint needs its conserved variables");
  require(checkpoint.step >= 0 && checkpoint.time >= 0, "the stored step and time must not be negative");
  require(checkpoint.time <= problem.time.end, "the stored state is at time {}, past the end time {}",
          checkpoint.time, problem.time.end);
  implementation_ = std::make_unique<Implementation>(problem, execution, &checkpoint);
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

Index Simulation::retried_steps() const {
  return implementation_->clock().retried_steps;
}

Block Simulation::block() const {
  return implementation_->block();
}

Field Simulation::field(Quantity quantity) const {
  return implementation_->field(quantity);
}

Field Simulation::conserved(int variable) const {
  return implementation_->conserved(variable);
}

Totals Simulation::totals() const {
  return implementation_->totals();
}

Ranges Simulation::ranges() const {
  return implementation_->ranges();
}

std::vector<ProbeSample> Simulation::take_probe_samples() {
  return implementation_->take_probe_samples();
}

}  // namespace brink
