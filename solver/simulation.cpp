#include "brink/solver/simulation.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "brink/errors.hpp"
#include "platform/require.hpp"
#include "solver/bursts/clipping.hpp"
#include "solver/explosions/panels.hpp"
#include "solver/loads/gauge_records.hpp"
#include "solver/problem.hpp"
#include "solver/start/state_choice.hpp"
#include "solver/stepping/flow.hpp"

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
  if (problem.scheme.state == StatePrecision::fp32) list.push_back("state: fp64");
  list.insert(courant > 0.501 ? list.begin() : list.end(), shorter);
  return fmt::format("{}", fmt::join(list, ", or "));
}

/// A panel fails by its force.
Problem with_history_for_panels(Problem problem) {
  if (problem.keeps_history ||
      std::ranges::none_of(problem.solids, [](const Solid& solid) { return solid.fails_at.has_value(); }))
    return problem;
  problem.keeps_history = true;
  problem.history_has_totals = false;
  return problem;
}

}  // namespace

class Simulation::Implementation {
 public:
  Implementation(Problem problem, Execution execution, const Checkpoint* checkpoint)
      : problem_(with_history_for_panels(std::move(problem))),
        execution_(std::move(execution)),
        panels_(problem_, checkpoint != nullptr ? checkpoint->gauges.failures : GaugeMemory{}.failures) {
    std::unique_ptr<BurstStart> bursts;
    const bool is_exact = begin(first_state(problem_), checkpoint, bursts);
    if (may_widen() && (!is_exact || has_outgrown_its_precision() || starts_faintly()))
      begin(StatePrecision::fp64, checkpoint, bursts);
    if (const auto& cell = stepper().failed_cell()) {
      const std::string position = describe_position(problem_.grid, *cell);
      require(checkpoint == nullptr, "at {}, the stored state has no positive density and pressure",
              position);
      throw InputError(
          fmt::format("at {}, the initial pressure is lost to rounding beside the kinetic energy", position));
    }
    require(!clock().is_strained, "{}", beyond_fp32);
    records_ = std::make_unique<GaugeRecords>(problem_, clipping_->recovery(), flow_->memories().settling(),
                                              checkpoint != nullptr ? checkpoint->gauges : GaugeMemory{});
    if (!bursts) return;
    if (WallSensors* const sensors = stepper().sensors()) sensors->open_at_time_zero(*bursts);
    handovers_ = bursts->handovers();
    const std::vector<ProbeSample> first = stepper().probes().take_samples(ranks());
    records_->begin_with(*bursts, first, stepper().history().take_samples());
  }

  /// While a panel stands, it takes a step at a time.
  void advance(double until_time, Index until_step) {
    while (panels_.any_stand()) {
      const Index step = clock().step;
      const bool paused = advance_flow(until_time, std::min(until_step, step + 1));
      if (clock().step == step) return;
      open_failed_panels();
      if (paused) return;
    }
    advance_flow(until_time, until_step);
  }

  [[nodiscard]] const Panels& panels() const { return panels_; }

  [[nodiscard]] Flow& flow() const { return *flow_; }
  [[nodiscard]] Stepper& stepper() const { return flow_->stepper(); }
  [[nodiscard]] const Clock& clock() const { return flow_->clock(); }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Block& block() const { return flow_->domain().subdomain.block; }
  [[nodiscard]] const std::vector<Handover>& handovers() const { return handovers_; }
  [[nodiscard]] bool is_single() const { return flow_->domain().layout().is_single; }

  const std::vector<WettedFace>& wetted_faces() {
    if (!wetted_faces_) wetted_faces_ = flow_->domain().solids.wetted_faces();
    return *wetted_faces_;
  }

  [[nodiscard]] std::vector<Index> solid_cells() const {
    std::vector<double> counts = flow_->domain().solids.counts();
    ranks().sum(counts);
    return {counts.begin(), counts.end()};
  }

  /// With all that the device has recorded.
  GaugeRecords& records() {
    records_->add(stepper().probes().take_samples(ranks()));
    records_->add(stepper().history().take_samples());
    return *records_;
  }

  [[nodiscard]] bool has_settled() const {
    return flow_->memories().has(Quantity::peak_overpressure) && clock().has_settled;
  }

 private:
  static constexpr const char* beyond_fp32 =
      "the flow is too fast, too thin or too dense for an FP32 state; use 'state: auto' or 'state: fp64'";

  [[nodiscard]] const Communicator& ranks() const { return execution_.ranks; }
  /// It returns whether it was asked to pause.
  bool advance_flow(double until_time, Index until_step) {
    bool paused = stepper().advance(until_time, until_step);
    if (may_widen() && has_outgrown_its_precision()) {
      widen();
      paused = paused || stepper().advance(until_time, until_step);
    }
    if (const auto& cell = stepper().failed_cell()) {
      ranks().together([&] {
        if (block().contains(*cell)) throw NumericalError(describe_blow_up(*cell));
      });
    }
    if (clock().is_strained)
      throw NumericalError(fmt::format("after step {}, {}", clock().step, beyond_fp32));
    if (!paused && !clock().is_done() && clock().time < clock().stop_time &&
        clock().step < clock().stop_step) {
      throw NumericalError(fmt::format("the time step vanished in step {}, after time {:.6g}; try {}",
                                       clock().step + 1, clock().time, remedies(problem_, 0)));
    }
    return paused;
  }

  [[nodiscard]] bool may_widen() const {
    return is_single() && asked_state(problem_) == StatePrecision::automatic;
  }
  [[nodiscard]] bool has_outgrown_its_precision() const {
    return clock().is_strained || stepper().failed_cell();
  }

  /// A stored run has made that choice already, unless nothing has happened in it yet.
  [[nodiscard]] bool starts_faintly() const {
    const Ranges ranges = flow_->ranges();
    return (clock().step == 0 || ranges.p.least == ranges.p.most) && !is_bold_enough(problem_, ranges);
  }

  [[nodiscard]] Problem settled_on(StatePrecision state) const {
    Problem settled = problem_;
    settled.scheme.state = state;
    settled.scheme.precision = placement_for(settled, execution_);
    settled.solids = panels_.solids();
    return settled;
  }

  /// Makes a new flow, and returns whether it holds the checkpoint exactly.
  bool begin(StatePrecision state, const Checkpoint* checkpoint, std::unique_ptr<BurstStart>& bursts) {
    bursts.reset();
    flow_.reset();
    const Problem settled = settled_on(state);
    require_room(settled, execution_);
    bool is_exact = true;
    ranks().together([&] {
      flow_ = std::make_unique<Flow>(settled, execution_);
      if (checkpoint != nullptr) {
        is_exact = flow_->load_stored(*checkpoint);
      } else {
        bursts = flow_->load_initial(execution_);
      }
      if (!clipping_) clipping_ = std::make_unique<Clipping>(problem_, bursts.get(), execution_);
      flow_->memories().recover_by(clipping_->recovery());
    });
    if (checkpoint == nullptr) flow_->add_deposit();
    if (problem_.buildings) watch_buildings(checkpoint, bursts.get());
    const Checkpoint fresh{.time = bursts ? bursts->time() : problem_.start_time};
    stepper().start(checkpoint != nullptr ? *checkpoint : fresh);
    return ranks().min(is_exact ? 1.0 : 0.0) != 0;
  }

  void watch_buildings(const Checkpoint* checkpoint, const BurstStart* bursts) {
    const Domain& domain = flow_->domain();
    if (!walls_.map) {
      const bool has_lost_any = std::ranges::any_of(panels_.failures(), &std::optional<double>::has_value);
      ranks().together(
          [&] { walls_.map = has_lost_any ? WallMap::of(problem_, block()) : domain.building_walls; });
      walls_.panels = LoadPanels::of(problem_, *walls_.map, ranks());
    }
    ranks().together([&] {
      WallSensors& sensors = stepper().watch(
          std::make_unique<WallSensors>(domain, flow_->memories(), walls_, panels_.failures()));
      if (checkpoint != nullptr) sensors.go_on_from(checkpoint->gauges.walls);
      if (bursts != nullptr) sensors.begin_with(*bursts);
    });
  }

  void go_on_from(const Checkpoint& last, StatePrecision state) {
    if (flow_ && stepper().sensors() != nullptr) unread_ = stepper().sensors()->take_samples();
    std::unique_ptr<BurstStart> none;
    begin(state, &last, none);
    stepper().probes().take_samples(ranks());  // which were taken already
    stepper().history().take_samples();
    if (WallSensors* const sensors = stepper().sensors()) {
      sensors->take_samples();
      sensors->resume(std::exchange(unread_, {}));
    }
  }

  void open_failed_panels() {
    const GaugeRecords& so_far = records();
    const std::vector<Block> opened =
        panels_.fail_by([&](std::size_t n) { return so_far.peak_force(n); }, clock().time);
    if (opened.empty()) return;
    wetted_faces_.reset();
    go_on_from(flow_->checkpoint(opened), is_single() ? StatePrecision::fp32 : StatePrecision::fp64);
  }

  /// Goes on in FP64 from the last good state, just as a restart from it would. Without room, it keeps that
  /// state.
  void widen() {
    records();
    const Checkpoint last = flow_->checkpoint();
    try {
      go_on_from(last, StatePrecision::fp64);
    } catch (const CapacityError& error) {
      go_on_from(last, StatePrecision::fp32);
      throw NumericalError(
          fmt::format("after step {}, the flow needs an FP64 state, but then {}", last.step, error.what()));
    }
  }

  [[nodiscard]] std::string describe_blow_up(const Index3& cell) const {
    const auto [rho, velocity, p, shares] = flow_->failed_gas(cell);
    const bool rho_failed = !is_positive(rho);
    const double courant = clock().dt * clock().crossing_rate();
    return fmt::format(
        "the flow blew up in step {}, after time {:.6g}: {} is {} at {}. "
        "The Courant number was {:.3g}; try {}",
        clock().step + 1, clock().time, rho_failed ? "rho" : "p", describe_value(rho_failed ? rho : p),
        describe_position(problem().grid, cell), courant, remedies(problem(), courant));
  }

  Problem problem_;
  Execution execution_;
  Panels panels_;
  SensedWalls walls_;
  PanelSamples unread_;  ///< between two flows
  std::unique_ptr<Flow> flow_;
  std::unique_ptr<Clipping> clipping_;
  std::unique_ptr<GaugeRecords> records_;
  std::optional<std::vector<WettedFace>> wetted_faces_;
  std::vector<Handover> handovers_;
};

Simulation::Simulation(const Problem& problem, const Execution& execution) {
  Problem solved = with_defaults(problem);
  validate(solved);
  implementation_ = std::make_unique<Implementation>(std::move(solved), execution, nullptr);
}

Simulation::Simulation(const Problem& problem, const Execution& execution, const Checkpoint& checkpoint) {
  Problem solved = with_defaults(problem);
  validate(solved);
  require(checkpoint.conserved != nullptr, "a checkpoint needs its conserved variables");
  require(checkpoint.step >= 0 && checkpoint.time >= 0, "the stored step and time must not be negative");
  require(checkpoint.time <= solved.time.end, "the stored state is at time {}, past the end time {}",
          checkpoint.time, solved.time.end);
  implementation_ = std::make_unique<Implementation>(std::move(solved), execution, &checkpoint);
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

StatePrecision Simulation::state_precision() const {
  return implementation_->is_single() ? StatePrecision::fp32 : StatePrecision::fp64;
}

Block Simulation::block() const {
  return implementation_->block();
}

Field Simulation::field(Quantity quantity) const {
  return implementation_->flow().field(quantity, block());
}

Field Simulation::layer(Quantity quantity, Index z) const {
  return implementation_->flow().field(
      quantity,
      block().overlap({.offset = {0, 0, z}, .cells = replaced(implementation_->problem().grid.cells, 2, 1)}));
}

Field Simulation::conserved(int variable) const {
  return implementation_->flow().conserved(variable);
}

Totals Simulation::totals() const {
  return implementation_->flow().totals();
}

Ranges Simulation::ranges() const {
  return implementation_->flow().ranges();
}

std::vector<ProbeSample> Simulation::take_probe_samples() {
  return implementation_->records().take_probe_samples();
}

std::vector<HistorySample> Simulation::take_history() {
  return implementation_->records().take_history();
}

Gauges Simulation::gauges() {
  Gauges all = implementation_->records().gauges(has_settled() ? 0 : ranges().p.most);
  implementation_->panels().describe(all.solids);
  if (const Problem& problem = implementation_->problem(); problem.buildings) {
    for (const Index gauge : problem.buildings->gauge_of) all.buildings.push_back(all.solids[gauge]);
    all.solids.resize(problem.solids.size());
  }
  return all;
}

GaugeMemory Simulation::gauge_memory() {
  GaugeMemory memory = implementation_->records().memory();
  memory.last_rise = implementation_->stepper().last_rise();
  memory.failures = implementation_->panels().failures();
  if (const WallSensors* const sensors = wall_sensors()) memory.walls = sensors->stored();
  return memory;
}

WallSensors* Simulation::wall_sensors() const {
  return implementation_->stepper().sensors();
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
