#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "brink/errors.hpp"
#include "brink/solver.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/loops.hpp"
#include "platform/require.hpp"
#include "solver/bursts/burst_start.hpp"
#include "solver/bursts/clipping.hpp"
#include "solver/diagnostics/fields.hpp"
#include "solver/domain/stored_gaps.hpp"
#include "solver/domain/survey.hpp"
#include "solver/loads/gauge_records.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"
#include "solver/start/initial_state.hpp"
#include "solver/state/stored_cell.hpp"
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
  Implementation(Problem problem, const Execution& execution, const Checkpoint* checkpoint)
      : ranks_(execution.ranks) {
    require_room(problem, execution);
    problem.scheme.precision = chosen_precision(problem.scheme, execution);
    std::unique_ptr<StateLoader> loader;
    std::optional<BurstStart> bursts;
    Checkpoint start = checkpoint != nullptr ? *checkpoint : Checkpoint{.time = problem.start_time};
    ranks_.together([&] {
      allocate(problem, execution);
      loader = std::make_unique<StateLoader>(*domain_, states_[3].data().as<double>());
      if (memories_->reference().exist()) load_reference(*loader, states_[2].data());
      if (checkpoint != nullptr) {
        load_stored(*checkpoint, *loader);
      } else {
        loader->load_state(problem.initial, start.time, "the initial", states_[0].data());
      }
      stepper_->blank_solids();
      if (checkpoint == nullptr && !problem.bursts.empty()) {
        bursts.emplace(domain_->problem, execution, domain_->solids.cut_cells())
            .add_to(*domain_, *memories_, states_[0].data());
        start.time = bursts->time();
        handovers_ = bursts->handovers();
      }
      clipping_ = std::make_unique<Clipping>(problem, bursts ? &*bursts : nullptr, execution);
      memories_->recover_by(clipping_->recovery());
    });
    if (checkpoint == nullptr && problem.deposit)
      loader->add_deposit(*problem.deposit, stepper_->walls(), states_[0].data());

    stepper_->start(start);
    if (const auto& cell = stepper_->failed_cell()) {
      const std::string position = describe_position(problem.grid, *cell);
      require(checkpoint == nullptr, "at {}, the stored state has no positive density and pressure",
              position);
      throw InputError(
          fmt::format("at {}, the initial pressure is lost to rounding beside the kinetic energy", position));
    }
    records_ = std::make_unique<GaugeRecords>(domain_->problem, clipping_->recovery(), memories_->settling(),
                                              start.gauges);
    if (!bursts) return;
    const std::vector<ProbeSample> first = stepper_->probes().take_samples(ranks_);
    records_->begin_with(*bursts, first, stepper_->history().take_samples());
  }

  void advance(double until_time, Index until_step) {
    const bool paused = stepper_->advance(until_time, until_step);
    if (const auto& cell = stepper_->failed_cell()) {
      ranks_.together([&] {
        if (domain_->subdomain.block.contains(*cell)) throw NumericalError(describe_blow_up(*cell));
      });
    }
    if (!paused && !clock().is_done() && clock().time < clock().stop_time &&
        clock().step < clock().stop_step) {
      throw NumericalError(fmt::format("the time step vanished in step {}, after time {:.6g}; try {}",
                                       clock().step + 1, clock().time, remedies(problem(), 0)));
    }
  }

  [[nodiscard]] const Clock& clock() const { return stepper_->clock(); }
  [[nodiscard]] const Problem& problem() const { return domain_->problem; }
  [[nodiscard]] const Block& block() const { return domain_->subdomain.block; }
  [[nodiscard]] Stepper& stepper() const { return *stepper_; }
  [[nodiscard]] const std::vector<Handover>& handovers() const { return handovers_; }

  const std::vector<WettedFace>& wetted_faces() {
    if (!wetted_faces_) wetted_faces_ = domain_->solids.wetted_faces();
    return *wetted_faces_;
  }

  Field field(Quantity quantity, const Block& layers) {
    if (is_derivative(quantity) && halos_step_ != clock().step) {
      stepper_->refresh_halos();
      halos_step_ = clock().step;
    }
    return reader(layers).field(quantity);
  }

  [[nodiscard]] std::vector<Index> solid_cells() const {
    std::vector<double> counts = domain_->solids.counts();
    ranks_.sum(counts);
    return {counts.begin(), counts.end()};
  }

  Field conserved(int variable) {
    const Layout& layout = domain_->layout();
    require(variable >= 0 && variable < layout.variables(), "there is no conserved variable {}", variable);
    Field field = reader(block()).interior(state().data() + variable * layout.size);
    domain_->solids.fill_solid_cells(field, NAN);  // so that its bits do not depend on the arithmetic
    return field;
  }

  [[nodiscard]] Totals totals() const {
    const Survey own = survey();
    const std::vector<double> sums = sum_over_ranks(std::array{own.mass, own.energy}, ranks_);
    return {.mass = sums[0] * problem().grid.cell_volume(), .energy = sums[1] * problem().grid.cell_volume()};
  }

  [[nodiscard]] Ranges ranges() const {
    Ranges all = survey().ranges;
    for (Range* const range : {&all.rho, &all.p, &all.speed})
      *range = {ranks_.min(range->least), ranks_.max(range->most)};
    return all;
  }

  /// With all that the device has recorded.
  GaugeRecords& records() {
    records_->add(stepper_->probes().take_samples(ranks_));
    records_->add(stepper_->history().take_samples());
    return *records_;
  }

  [[nodiscard]] bool has_settled() const {
    return memories_->has(Quantity::peak_overpressure) && clock().has_settled;
  }

 private:
  void allocate(const Problem& problem, const Execution& execution) {
    domain_ = std::make_unique<Domain>(problem, execution);
    const Layout& layout = domain_->layout();
    for (NumberBuffer& copy : states_)
      copy = NumberBuffer(domain_->queue(), layout.variables() * layout.size, layout.is_single);
    memories_ = std::make_unique<Memories>(*domain_);
    stepper_ = std::make_unique<Stepper>(
        *domain_, *memories_,
        std::array{states_[0].data(), states_[1].data(), states_[2].data(), states_[3].data()}, execution);
  }

  void load_reference(StateLoader& loader, Numbers scratch_state) const {
    const Layout& layout = domain_->layout();
    loader.load_state(reference_state(problem()), 0, problem().ambient ? "the ambient" : "the initial",
                      scratch_state);
    with_equations(layout, problem().gas, [&]<class Eq>(const Eq& equations) {
      for_each_entry(domain_->queue(), layout.cells[0], layout.rows(),
                     KeepPressure<Eq>{layout, equations, scratch_state, memories_->reference()});
    });
  }

  void load_stored(const Checkpoint& checkpoint, StateLoader& loader) const {
    const Layout& layout = domain_->layout();
    std::optional<StoredGaps> gaps;
    for (int variable = 0; variable < layout.variables(); ++variable) {
      const auto undisturbed = [&](const Index3& cell) {
        return stored_cell_of(layout, problem().gas,
                              state_at(problem(), reference_state(problem()), cell))[variable];
      };
      const auto read = [&](Field& field) {
        checkpoint.conserved(variable, field);
        if (!gaps) gaps.emplace(domain_->subdomain, domain_->solids, field);
        gaps->fill(field, undisturbed);
      };
      loader.load(read, states_[checkpoint.step % 2].data() + variable * layout.size);
    }
    if (!checkpoint.peak || !gaps) return;
    for (const Quantity quantity : remembered_quantities(problem())) {
      const auto read = [&](Field& field) {
        checkpoint.peak(quantity, field);
        gaps->fill(field, [](const Index3& /*cell*/) { return 0.0; });
      };
      loader.load(read, memories_->array(quantity, checkpoint.step));
    }
  }

  [[nodiscard]] FieldReader reader(const Block& layers) const {
    return {domain_.get(), memories_.get(), state().data(), clock().step, layers};
  }
  [[nodiscard]] const NumberBuffer& state() const { return states_[clock().step % 2]; }
  [[nodiscard]] Survey survey() const {
    return survey_of(domain_->layout(), domain_->rings(), stepper_->walls(), state().data(), problem().gas,
                     domain_->queue());
  }

  [[nodiscard]] std::string describe_blow_up(const Index3& cell) const {
    const Layout& layout = domain_->layout();
    const Numbers failed_state = states_[(clock().step + 1) % 2].data();
    std::array<double, most_variables> values{};
    for (int v = 0; v < layout.variables(); ++v)
      values[v] = domain_->read({.offset = cell}, failed_state + v * layout.size).front();
    const auto [rho, velocity, p] = gas_in_cell(layout, problem().gas, values.data());
    const bool rho_failed = !is_positive(rho);
    const double courant = clock().dt * clock().crossing_rate();
    return fmt::format(
        "the flow blew up in step {}, after time {:.6g}: {} is {} at {}. "
        "The Courant number was {:.3g}; try {}",
        clock().step + 1, clock().time, rho_failed ? "rho" : "p", describe_value(rho_failed ? rho : p),
        describe_position(problem().grid, cell), courant, remedies(problem(), courant));
  }

  Communicator ranks_;
  std::unique_ptr<Domain> domain_;
  std::array<NumberBuffer, 4> states_;
  std::unique_ptr<Memories> memories_;
  std::unique_ptr<Stepper> stepper_;
  std::unique_ptr<Clipping> clipping_;
  std::unique_ptr<GaugeRecords> records_;

  Index halos_step_ = -1;  ///< the last step whose halos were refreshed
  std::optional<std::vector<WettedFace>> wetted_faces_;
  std::vector<Handover> handovers_;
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
  return reached_the_end() || steps() >= implementation_->problem().time.max_steps;
}

bool Simulation::reached_the_end() const {
  return time() >= implementation_->problem().time.end || implementation_->clock().is_done();
}

bool Simulation::has_settled() const {
  return implementation_->has_settled();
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
  return implementation_->field(quantity, block());
}

Field Simulation::layer(Quantity quantity, Index z) const {
  return implementation_->field(
      quantity,
      block().overlap({.offset = {0, 0, z}, .cells = replaced(implementation_->problem().grid.cells, 2, 1)}));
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
  return implementation_->records().take_probe_samples();
}

std::vector<HistorySample> Simulation::take_history() {
  return implementation_->records().take_history();
}

Gauges Simulation::gauges() {
  return implementation_->records().gauges(has_settled() ? 0 : ranges().p.most);
}

GaugeMemory Simulation::gauge_memory() {
  GaugeMemory memory = implementation_->records().memory();
  memory.last_rise = implementation_->stepper().last_rise();
  return memory;
}

const std::vector<WettedFace>& Simulation::wetted_faces() const {
  return implementation_->wetted_faces();
}

std::vector<Index> Simulation::solid_cells() const {
  return implementation_->solid_cells();
}

const std::vector<Handover>& Simulation::handovers() const {
  return implementation_->handovers();
}

}  // namespace brink
