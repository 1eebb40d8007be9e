#include "solver/bursts/radial_run.hpp"

#include <algorithm>
#include <cmath>

#include "brink/solver/simulation.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/explosions/charge.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// Of the grid, which the front may cover.
constexpr double usable_share = 0.95;
constexpr double cells_in_a_source = 4;
/// Radial cells to each of the grid's, in 1D, 2D and 3D. So the radial run converges with the grid, and costs
/// little beside it.
constexpr std::array<double, 3> refinements{4, 5, 10};
/// Of the sound in the fireball to the waves at the front. Mixing to this changes impulses by about 0.1%.
constexpr double core_speed_ratio = 2.5;

/// So many radial cells in a burst's length keep its pulse, however coarse the case's grid.
constexpr double least_resolution = 32;

std::vector<Quantity> memories_for(const Problem& problem) {
  std::vector<Quantity> all;
  for (const QuantityFacts& facts : quantities) {
    const bool is_asked_for = facts.quantity == Quantity::peak_p || contains(problem.wanted, facts.quantity);
    if ((facts.kept == Kept::alone && is_asked_for) || is_load_part(facts.quantity))
      all.push_back(facts.quantity);
  }
  return all;
}

/// These make no sense as means of cells, nor on cells of another size.
bool follows_a_rise(Quantity quantity) {
  using enum Quantity;
  return contains(std::array{rise_foot, rise_slope, rise_crest, watched_until}, quantity);
}

/// Any other burst is of ideal gas, so that it is no weaker in a case whose air may get hot.
std::vector<Tracer> tracers_for(const Problem& problem, const Burst& burst) {
  if (!burst.is_tnt) return {};
  return {{"fuel", afterburn_heat, burning_time(problem, slot_of_charge(problem, burst))}};
}

RadialRun::Contents contents_at_first(const Problem& problem, const Burst& burst,
                                      const Surroundings& around) {
  const double mass = released_mass(burst, problem.gas, around.gas);
  const auto [energy, fuel] =
      burst.is_tnt ? detonated(burst, around.burning_share) : Detonated{burst.energy, 0};
  return {.mass = mass, .energy = energy, .fuel = fuel};
}

}  // namespace

RadialRun::RadialRun(const Problem& problem, const Burst& burst, const Surroundings& around,
                     std::vector<double> probe_distances, std::function<void(double)> on_progress)
    : problem_{.gas = problem.gas,
               .initial = uniform_state(around.gas.rho, around.gas.p),
               .scheme = Scheme::for_shocks(),
               .wanted = memories_for(problem),
               .geometry = symmetry_of(problem),
               .ambient = uniform_state(around.gas.rho, around.reference_p),
               .tracers = tracers_for(problem, burst),
               .as_given = true},
      equations_(medium_of(problem_)),
      gas_{.rho = around.gas.rho, .p = around.gas.p},
      undisturbed_(equations_.conserved(equations_.mixed({gas_.rho, {}, gas_.p}, {}))),
      released_(contents_at_first(problem, burst, around)),
      // A planar run holds one side of the burst.
      copies_(std::ldexp(geometry() == Geometry::cartesian ? 0.5 : 1, around.mirrors)),
      probe_distances_(std::move(probe_distances)),
      on_progress_(std::move(on_progress)),
      samples_(probe_distances_.size()) {
  problem_.boundaries[0] = {{{.kind = BoundaryKind::wall}, {.kind = BoundaryKind::outflow}}};

  const double spacing = largest_spacing(problem.grid);
  last_front_ = std::max(around.clearance - spacing, spacing);
  energy_ = std::ldexp(burst.energy, around.mirrors);
  const double width =
      std::min(spacing / refinements.at(problem.grid.dimensions - 1), length() / least_resolution);
  const double cells = std::clamp(last_front_ / width, 128.0, 4096.0);
  const double ball =
      burst.mass ? std::max(burst.radius, radius_holding(geometry(), copies_ * burst.volume)) : 0;
  double extent = std::max(last_front_, ball) / usable_share;
  // The blast turns weak at about this distance. A line of cells is cheap, so its radial run resolves all of
  // that.
  const double range = radius_holding(geometry(), copies_ * burst.energy / around.gas.p);
  while (problem.grid.dimensions == 1 && extent > std::max(0.5 * range, 4 * ball) &&
         extent > 1e-4 * last_front_)
    extent /= 2;
  const double point = std::min(cells_in_a_source * extent / cells, 0.01 * range);
  const double radius = std::max(ball > 0 ? ball : point, 1e-9 * extent);
  while (radius < 0.99 * cells_in_a_source * extent / cells) extent /= 2;
  problem_.grid = {.cells = {2 * static_cast<Index>(cells / 2), 1, 1}, .upper = {extent, 1, 1}};
  release(radius);
}

void RadialRun::release(double radius) {
  const Index cells = grid().cells[0];
  const std::array added{released_.mass, 0.0, released_.energy, released_.fuel};
  for (int variable = 0; variable < Shells::count; ++variable) {
    state_[variable].assign(cells, undisturbed_[variable]);
    for (Index n = 0; n < cells; ++n) {
      const double inner = static_cast<double>(n) * grid().spacing(0);
      if (inner >= radius) break;
      const double share = volume_between(geometry(), inner, std::min(radius, inner + grid().spacing(0))) /
                           volume_between(geometry(), 0, radius);
      state_[variable][n] += copies_ * added[variable] * share / volume(n);
    }
  }
  for (const Quantity quantity : problem_.wanted) memories_[quantity].resize(cells);
  solve_until(0);
}

void RadialRun::advance(double until_time) {
  while (time_ < until_time && has_room()) take_stretch(1.25, until_time);
}

void RadialRun::take_stretch(double growth, double until_time) {
  if (front_ > 0.97 * usable_share * grid().upper[0] && usable_share * grid().upper[0] < 0.99 * last_front_)
    2 * grid().spacing(0) <= widest_cell_ ? double_the_grid() : resize(2 * grid().cells[0]);
  mix_core(core_speed_ratio * front_speed_, false);
  const double goal = std::min({last_front_, usable_share * grid().upper[0], growth * front_});
  solve_until(std::min(until_time, time_ + (goal - front_) / front_speed_));
}

void RadialRun::make_room(double radius, double widest_cell) {
  last_front_ = radius;
  widest_cell_ = widest_cell;
  probe_distances_.clear();
  samples_.clear();
}

void RadialRun::resize(Index cells) {
  problem_.grid.upper[0] = static_cast<double>(cells) * grid().spacing(0);
  problem_.grid.cells[0] = cells;
  for (int variable = 0; variable < Shells::count; ++variable)
    state_[variable].resize(cells, undisturbed_[variable]);
  for (auto& [quantity, values] : memories_) values.resize(cells);
}

void RadialRun::follow_on(const Grid& cells, const Scheme& scheme, double until_time) {
  const RadialRun fine = *this;
  const Shells shells = excess_in_shells();
  make_room(cells.upper[0], 0);
  problem_.grid = cells;
  problem_.scheme = scheme;
  resize(cells.cells[0]);
  const double spacing = cells.spacing(0);
  for (Index n = 0; n < cells.cells[0]; ++n) {
    const double centre = cells.centre({n})[0];
    const Shells::Values excess =
        shells.mean_between(std::max(centre - spacing / 2, 0.0), centre + spacing / 2);
    for (int variable = 0; variable < Shells::count; ++variable)
      state_[variable][n] = undisturbed_[variable] + excess[variable];
    for (auto& [quantity, values] : memories_) values[n] = fine.memory_at(quantity, centre);
  }
  solve_until(until_time);
}

double RadialRun::memory_at(Quantity quantity, double distance) const {
  const double position = std::max(0.0, distance / grid().spacing(0) - 0.5);
  if (position >= static_cast<double>(grid().cells[0] - 1) || follows_a_rise(quantity) ||
      !memories_.contains(quantity))
    return 0;
  const double* const pair = &memories_.at(quantity)[static_cast<Index>(position)];
  return std::isnan(pair[1]) ? pair[0] : std::lerp(pair[0], pair[1], position - std::floor(position));
}

void RadialRun::cool_fireball() {
  const double gamma = problem_.gas.gamma;
  const double outer_sound = std::sqrt(gamma * (gamma - 1) * undisturbed_[2] / undisturbed_[0]);
  mix_core(std::max(1.6 * outer_sound, core_speed_ratio * (front_speed_ - outer_sound)), true);
}

/// It solves only as far out as the front can get.
void RadialRun::solve_until(double until_time) {
  Problem part = problem_;
  const double spacing = grid().spacing(0);
  const double reach =
      until_time > 0 ? (2 * front_speed_ * (until_time - time_) + front_) / spacing + 32 : HUGE_VAL;
  part.grid.cells[0] = static_cast<Index>(std::min(reach, static_cast<double>(grid().cells[0])));
  part.grid.upper[0] = static_cast<double>(part.grid.cells[0]) * spacing;
  part.time = TimeSettings::automatic(until_time);
  std::vector<std::size_t> reached;
  for (std::size_t n = 0; n < probe_distances_.size(); ++n) {
    if (probe_distances_[n] > part.grid.upper[0]) continue;
    reached.push_back(n);
    part.probes.push_back({probe_distances_[n]});
  }
  const auto give = [](const std::vector<double>& values, Field& field) {
    std::copy_n(values.begin(), field.values.size(), field.values.begin());
  };
  Simulation simulation(
      part,
      {.on_progress =
           [&](std::string_view, double) {
             if (on_progress_) on_progress_(std::min(front_ / last_front_, 1.0));
           }},
      {.time = time_,
       .step = step_,
       .conserved = [&](int variable, Field& field) { give(state_[variable], field); },
       .peak = [&](Quantity quantity, Field& field) { give(memories_.at(quantity), field); }});
  simulation.advance();

  time_ = simulation.time();
  step_ = simulation.steps();
  for (int variable = 0; variable < conserved_count(part); ++variable)
    std::ranges::copy(simulation.conserved(variable).values, state_[variable].begin());
  for (auto& [quantity, values] : memories_)
    std::ranges::copy(simulation.field(quantity).values, values.begin());
  for (const ProbeSample& sample : simulation.take_probe_samples()) {
    for (std::size_t n = 0; n < reached.size(); ++n) {
      std::vector<Sample>& own = samples_[reached[n]];
      if (own.empty() || own.back().time < sample.time)
        own.push_back({sample.time, sample.states[n], sample.overpressures[n]});
    }
  }
  locate_front();
}

Shells::Values RadialRun::state_in(Index cell) const {
  return {state_[0][cell], state_[1][cell], state_[2][cell], state_[3][cell]};
}

RadialRun::Contents RadialRun::contents() const {
  double fuel = 0;
  for (Index n = 0; n < grid().cells[0]; ++n) fuel += state_[3][n] * volume(n) / copies_;
  return {.mass = released_.mass,
          .energy = released_.energy + afterburn_heat * (released_.fuel - fuel),
          .fuel = fuel};
}

GasState RadialRun::gas_in(Index cell) const {
  const auto w = equations_.primitive(state_in(cell));
  return {.rho = w.rho, .velocity = {w.velocity[0]}, .p = w.p};
}

double RadialRun::volume(Index cell) const {
  return volume_of(grid(), geometry(), {cell});
}

std::vector<double> RadialRun::excess(int variable) const {
  std::vector<double> values = state_[variable];
  for (double& value : values) value -= undisturbed_[variable];
  return values;
}

void RadialRun::locate_front() {
  std::vector<double> sizes = excess(2);
  for (double& size : sizes) size = std::abs(size);
  const double least = 1e-3 * std::min(std::ranges::max(sizes), undisturbed_[2]);
  Index last = grid().cells[0] - 1;
  while (last > 0 && sizes[last] <= least) --last;
  front_ = std::max(front_, static_cast<double>(last + 1) * grid().spacing(0));
  front_speed_ = 0;
  for (Index n = std::max<Index>(0, last - 8 - last / 32); n <= last; ++n) {
    const GasState gas = gas_in(n);
    front_speed_ =
        std::max(front_speed_, std::abs(gas.velocity[0]) + sound_speed_of(gas, problem_.gas.gamma));
  }
}

void RadialRun::double_the_grid() {
  const Index cells = grid().cells[0];
  for (int variable = 0; variable < Shells::count; ++variable) {
    std::vector<double> halved(cells, undisturbed_[variable]);
    for (Index n = 0; n < cells; n += 2) {
      const double* const pair = &state_[variable][n];
      halved[n / 2] = pair[0] + (pair[1] - pair[0]) * volume(n + 1) / (volume(n) + volume(n + 1));
    }
    state_[variable] = std::move(halved);
  }
  for (auto& [quantity, values] : memories_) {
    std::vector<double> halved(cells);
    for (Index n = 0; n < cells; n += 2)
      halved[n / 2] =
          std::isnan(values[n + 1]) || follows_a_rise(quantity) ? values[n] : (values[n] + values[n + 1]) / 2;
    values = std::move(halved);
  }
  problem_.grid.upper[0] *= 2;
}

/// The fireball is so hot that its sound would set the time step for ever. Once it is nearly still, its
/// pressure is even whatever its density, so the density is made even there too, as far out as is needed to
/// slow that sound. Fuel is spread through it, and may count with the heat that it will give.
void RadialRun::mix_core(double fastest_sound, bool counts_fuel) {
  const double most = square(fastest_sound) / problem_.gas.gamma;  // of p/ρ
  // Fuel that was spread farther would burn within the positive phase, and add a tenth to the impulse.
  const double share = problem_.tracers.empty() ? 0.8 : std::clamp(1 - 0.25 * length() / front_, 0.62, 0.8);
  const auto limit = static_cast<Index>(share * front_ / grid().spacing(0));
  constexpr double work_share = 0.27;  // of the heat that warm air takes at one pressure
  const auto hottest_p = [&](Index n) {
    return gas_in(n).p + (counts_fuel ? work_share * afterburn_heat * state_[3][n] : 0);
  };
  Index hot = 1;  // the cells up to the last that is too hot, within those that are nearly still
  double kinetic = 0;
  for (Index n = 0; n < limit; ++n) {
    const GasState gas = gas_in(n);
    kinetic += 0.5 * gas.rho * square(gas.velocity[0]) * volume(n);
    if (kinetic > (geometry() == Geometry::cartesian ? 0.005 : 0.01) * energy_) break;
    if (hottest_p(n) > most * gas.rho) hot = n + 1;
  }
  double mass = 0;
  double space = 0;
  double heat = 0;
  double last_heat = 0;
  Index end = 0;
  for (; end < limit && (end < hot || last_heat > most * mass); ++end) {
    mass += state_[0][end] * volume(end);
    space += volume(end);
    heat += gas_in(end).p * volume(end);
    last_heat += hottest_p(end) * volume(end);
  }
  if (end < 2) return;
  const double rho = mass / space;
  double released = 0;  // kinetic energy
  for (Index n = 0; n < end; ++n)
    released += 0.5 * (state_[0][n] - rho) * square(gas_in(n).velocity[0]) * volume(n);
  const double warming = 1 + (problem_.gas.gamma - 1) * released / heat;
  // Cooler air needs less energy for its pressure. The rest joins the fuel, and so comes back slowly.
  double fuel = 0;
  for (Index n = 0; n < end; ++n) {
    const GasState gas = gas_in(n);
    const Shells::Values q =
        equations_.conserved(equations_.mixed({rho, {gas.velocity[0]}, warming * gas.p}, {}));
    fuel += (state_[3][n] + (state_[2][n] - q[2]) / afterburn_heat) * volume(n);
    for (int variable = 0; variable < 3; ++variable) state_[variable][n] = q[variable];
  }
  if (!problem_.tracers.empty()) std::fill_n(state_[3].begin(), end, fuel / space);
}

Shells RadialRun::excess_in_shells() const {
  return {grid(), geometry(), {excess(0), excess(1), excess(2), excess(3)}};
}

}  // namespace brink::solver
