#include "jobs/flow/flow_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "brink/solver/accuracy.hpp"
#include "jobs/names.hpp"
#include "jobs/shared_blocks.hpp"
#include "solver/domain/geometry.hpp"

namespace brink::jobs {
namespace {

using io::Entry;

io::Words state_keys(const Problem& problem) {
  io::Words keys{"rho", "u", "v", "w", "p"};
  const FieldNames names(problem);
  keys.insert(keys.end(), names.shares().begin(), names.shares().end());
  return keys;
}

Entry velocity_entry(const Entry& state, int axis) {
  return state[io::name_of(quantity_names, velocity_quantities[axis])];
}

struct State {
  StateFunction function;
  bool uses_time = false;
};

/// What it leaves out comes from the fallback, if there is one.
State read_state(const Entry& entry, const Problem& problem, const std::optional<Entry>& fallback = {}) {
  const int dimensions = problem.grid.dimensions;
  State state;
  const auto entry_of = [&](const std::string& key) {
    return !entry[key].present() && fallback && (*fallback)[key].present() ? (*fallback)[key] : entry[key];
  };
  const auto read = [&](const Entry& variable) {
    const io::Formula formula = variable.formula();
    state.uses_time = state.uses_time || formula.uses_time;
    return formula.function();
  };
  state.function.rho = read(entry_of("rho"));
  for (int axis = 0; axis < 3; ++axis) {
    const Entry velocity = entry_of(velocity_entry(entry, axis).key());
    if (axis < dimensions && velocity.present()) {
      state.function.velocity[axis] = read(velocity);
    } else if (axis < dimensions) {
      velocity.record("0");
      state.function.velocity[axis] = constant_function(0);
    } else if (velocity.present()) {
      velocity.number({[](double value) { return value == 0; }, "0, because the grid lacks this axis"});
    }
  }
  state.function.p = read(entry_of("p"));
  const FieldNames names(problem);
  for (const std::string& name : names.shares())
    state.function.shares.push_back(entry_of(name).present() ? read(entry_of(name)) : constant_function(0));
  return state;
}

io::Words boundary_keys() {
  return {"state", "pressure", "where", "then", "else"};
}

/// Other solvers' words for a side, whose spelling would suggest the wrong kind.
void refuse_foreign_word(const Entry& entry) {
  const std::vector<std::pair<io::Words, const char*>> meanings{
      {{"reflect", "reflecting", "reflective", "mirror", "symmetric", "slip", "solid", "closed"},
       "did you mean 'wall'?"},
      {{"noslip", "no_slip", "no-slip"}, "the gas has no viscosity, so it slips along a 'wall'"},
      {{"transmissive", "extrapolate", "extrapolation", "zero_gradient", "zerogradient", "neumann", "outlet"},
       "did you mean 'outflow'?"},
      {{"inflow", "inlet", "dirichlet", "fixed"},
       "give the gas beyond it, as in {state: {rho: 1, u: 2, p: 1}}"},
      {{"farfield", "far_field", "free", "ambient", "absorbing", "nonreflecting", "non_reflecting",
        "non-reflecting"},
       "did you mean 'open'?"},
      {{"cyclic", "wrap"}, "did you mean 'periodic'?"}};
  for (const auto& [words, hint] : meanings) {
    for (const std::string& word : words) {
      if (entry.is_word(word)) entry.fail(fmt::format("'{}' is not a choice; {}", word, hint));
    }
  }
}

Boundary read_boundary(const Entry& entry, const Problem& problem) {
  if (entry.is_word("state"))
    entry.fail("a state boundary needs its values, such as {state: {rho: 1, u: 2, p: 1}}");
  if (entry.is_word("pressure"))
    entry.fail("a pressure boundary needs its value, such as {pressure: 101325}");
  refuse_foreign_word(entry);
  if (entry.is_special("symmetry") || entry.is_special("axis")) {
    entry.record("wall");
    return {.kind = BoundaryKind::wall};
  }
  if (!entry.is_map()) return {.kind = entry.choice(boundary_names)};
  entry.allow(boundary_keys());
  const std::string kind = entry.one_of({"state", "pressure", "where"}).key();
  if (kind == "pressure") {
    entry.allow({"pressure"});
    const io::Formula p = entry["pressure"].formula();
    return {.kind = BoundaryKind::pressure, .state = {.p = p.function()}, .steady = !p.uses_time};
  }
  if (kind == "state") {
    entry.allow({"state"});
    entry["state"].allow(state_keys(problem));
    State state = read_state(entry["state"], problem);
    return {.kind = BoundaryKind::state, .state = std::move(state.function), .steady = !state.uses_time};
  }
  const io::Formula where = entry["where"].formula();
  Boundary boundary{.kind = BoundaryKind::conditional, .where = where.function(), .steady = !where.uses_time};
  for (const Entry& branch : {entry["then"], entry["else"]}) {
    if (branch.is_word("periodic")) branch.fail("a side cannot be periodic in part");
    boundary.branches.push_back(read_boundary(branch, problem));
  }
  return boundary;
}

/// The axis across the plane where a Riemann problem's states meet, and the plane's place on it.
std::pair<int, double> read_plane(const Entry& riemann, const Grid& grid) {
  const auto axis =
      static_cast<int>(riemann["axis"].word({axis_names.begin(), axis_names.begin() + grid.dimensions}, "x"));
  return {axis, riemann["at"].number(io::any_number, (grid.lower[axis] + grid.upper[axis]) / 2)};
}

/// One function below a plane, and another from there on.
struct Joined {
  FieldFunction below;
  FieldFunction above;
  int axis;
  double at;

  void operator()(Field& field, double time) const {
    Field other = field;
    below(field, time);
    above(other, time);
    for (Index n = 0; n < field.block.size(); ++n) {
      if (field.centre(n)[axis] >= at) field.values[n] = other.values[n];
    }
  }
};

StateFunction read_riemann_state(const Entry& entry, const Problem& problem) {
  const Grid& grid = problem.grid;
  entry.allow({"left", "right", "at", "axis"});
  for (const Entry& side : {entry["left"], entry["right"]}) {
    if (!side.present()) side.fail("this key is required");
    side.allow(state_keys(problem));
  }
  const StateFunction left = read_state(entry["left"], problem).function;
  const StateFunction right = read_state(entry["right"], problem).function;
  const auto [normal, at] = read_plane(entry, grid);
  StateFunction state;
  state.rho = Joined{left.rho, right.rho, normal, at};
  state.p = Joined{left.p, right.p, normal, at};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    state.velocity[axis] = Joined{left.velocity[axis], right.velocity[axis], normal, at};
  }
  for (std::size_t n = 0; n < left.shares.size(); ++n)
    state.shares.emplace_back(Joined{left.shares[n], right.shares[n], normal, at});
  return state;
}

GasState read_uniform_state(const Entry& entry, int dimensions) {
  const auto read = [](const Entry& variable, io::Rule rule) {
    if (variable.present() && !variable.formula().coordinate.empty()) {
      variable.fail("'exact: riemann' needs uniform states, and this varies");
    }
    return variable.number(rule, 0);
  };
  GasState state{.rho = read(entry["rho"], io::positive), .p = read(entry["p"], io::positive)};
  for (int axis = 0; axis < dimensions; ++axis)
    state.velocity[axis] = read(velocity_entry(entry, axis), io::any_number);
  return state;
}

StateFunction named_solution(const Entry& entry, const Entry& initial, const Problem& problem) {
  const bool is_riemann = entry.word({"initial", "riemann"}) == 1;
  if (problem.deposit) entry.fail("this solution would leave out the deposit; give expressions instead");
  if (!problem.bursts.empty())
    entry.fail("this solution would leave out the bursts; give expressions instead");
  if (!problem.clouds.empty())
    entry.fail("this solution would leave out the clouds; give expressions instead");
  if (!is_riemann) return problem.initial;
  if (!problem.gases.empty()) entry.fail("this solution is for one gas; give expressions instead");
  if (problem.geometry != Geometry::cartesian || !problem.solids.empty())
    entry.fail("this solution holds only on a Cartesian grid without solids");

  const Entry riemann = initial["riemann"];
  if (!riemann.present()) entry.fail("needs an initial state of the form {riemann: {left: ..., right: ...}}");
  const auto [axis, at] = read_plane(riemann, problem.grid);
  return exact_solution({.left = read_uniform_state(riemann["left"], problem.grid.dimensions),
                         .right = read_uniform_state(riemann["right"], problem.grid.dimensions),
                         .at = at,
                         .axis = axis},
                        problem.gas);
}

}  // namespace

std::optional<StateFunction> read_ambient(const Entry& entry, const Problem& problem) {
  if (!entry.present()) return {};
  entry.allow(state_keys(problem));
  State state = read_state(entry, problem);
  if (state.uses_time) entry.fail("the undisturbed gas cannot depend on t");
  return std::move(state.function);
}

std::array<std::array<Boundary, 2>, 3> read_boundaries(const Entry& entry, const Problem& problem) {
  const int dimensions = problem.grid.dimensions;
  const int inner_side = 2 * (dimensions - 1);
  const bool has_axis = solver::is_on_axis(problem.grid, problem.geometry, inner_side);
  std::array<std::array<Boundary, 2>, 3> boundaries{};
  if (!entry.is_map() ||
      std::ranges::any_of(boundary_keys(), [&](const std::string& key) { return entry[key].present(); })) {
    const Boundary everywhere = read_boundary(entry, problem);
    boundaries.fill({everywhere, everywhere});
    if (has_axis) boundaries[dimensions - 1][0] = {.kind = BoundaryKind::wall};
    return boundaries;
  }
  const std::array<std::string, 2> suffixes{"_lower", "_upper"};
  io::Words keys = {"state", "pressure", "where"};
  for (int axis = 0; axis < dimensions; ++axis) {
    keys.insert(keys.end(),
                {axis_names[axis], axis_names[axis] + suffixes[0], axis_names[axis] + suffixes[1]});
  }
  entry.allow(keys);
  for (int axis = 0; axis < dimensions; ++axis) {
    const Entry both = entry[axis_names[axis]];
    if (both.present()) boundaries[axis].fill(read_boundary(both, problem));
    for (int side = 0; side < 2; ++side) {
      const Entry one = entry[axis_names[axis] + suffixes[side]];
      if (has_axis && 2 * axis + side == inner_side && !one.present()) {
        boundaries[axis][side] = {.kind = BoundaryKind::wall};
      } else if (one.present() || !both.present()) {
        boundaries[axis][side] = read_boundary(one, problem);
      }
    }
  }
  return boundaries;
}

void read_initial(const Entry& entry, const Entry& ambient, Problem& problem) {
  const int dimensions = problem.grid.dimensions;
  io::Words keys = state_keys(problem);
  keys.emplace_back("riemann");
  const io::Words of_the_state = keys;
  keys.insert(keys.end(), {"deposit", "bursts", "clouds", "file", "at", "axis", "clock"});
  entry.allow(keys);
  if (entry["file"].present()) {
    entry.refuse(of_the_state, "the file already gives the state");
    if (problem.ambient) problem.initial.shares = problem.ambient->shares;
  } else if (entry["riemann"].present()) {
    for (const std::string& key : state_keys(problem)) {
      if (entry[key].present()) entry[key].fail("riemann already gives the state");
    }
    problem.initial = read_riemann_state(entry["riemann"], problem);
  } else {
    problem.initial = read_state(entry, problem, ambient).function;
  }
  if (!entry["file"].present()) entry.refuse({"at", "axis", "clock"}, "this key goes only with a file");
  if (const Entry deposit = entry["deposit"]; deposit.present()) {
    deposit.allow({"energy", "at", "radius"});
    problem.deposit = {.energy = deposit["energy"].number(io::not_negative),
                       .at = read_point(deposit["at"], dimensions),
                       .radius = deposit["radius"].number(io::not_negative)};
  }
}

std::map<Quantity, FieldFunction> read_exact(const Entry& entry, const Entry& initial,
                                             const Problem& problem) {
  std::map<Quantity, FieldFunction> exact;
  if (entry.present() && !entry.is_map()) {
    const StateFunction state = named_solution(entry, initial, problem);
    exact = {{Quantity::rho, state.rho}, {Quantity::p, state.p}};
    for (int axis = 0; axis < problem.grid.dimensions; ++axis)
      exact[velocity_quantities[axis]] = state.velocity[axis];
    for (std::size_t n = 0; n < state.shares.size(); ++n)
      exact[solver::share_quantities.at(n)] = state.shares[n];
    return exact;
  }
  const FieldNames names(problem);
  entry.allow(names.words());
  for (const std::string& name : names.words()) {
    if (entry[name].present()) exact[names[name]] = entry[name].formula();
  }
  return exact;
}

}  // namespace brink::jobs
