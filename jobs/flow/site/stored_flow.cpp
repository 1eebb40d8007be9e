#include "jobs/flow/site/stored_flow.hpp"

#include <algorithm>
#include <cmath>

#include "io/grid/hdf5.hpp"
#include "jobs/flow/restart.hpp"
#include "jobs/flow/run_plan.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink::jobs {

StoredFlow::StoredFlow(const io::Path& path) {
  const io::Hdf5File file(path);
  require(file.has_field("energy") && file.has_attribute("step"), "{} is not a snapshot of a run",
          path.string());
  for (const std::string& field : file.fields()) {
    require(!is_carried_name(field),
            "{} holds {}, which only a restart takes up; give this case the charge, cloud or gas itself",
            path.string(), field);
  }
  grid = file.grid_of("energy");
  geometry = stored_geometry(file);
  gamma = file.number("gamma");
  time = file.number("time");
  if (file.has_attribute("case")) settings = flow_settings(file.text("case"), path.string());
  const io::Words names = conserved_names(grid.dimensions);
  require_memory(Device::cpu,
                 static_cast<double>(grid.size()) * static_cast<double>(names.size() * sizeof(double)),
                 "the state in " + path.string(), "start from a smaller one");
  for (int variable = 0; variable < std::ssize(names); ++variable) {
    Field field = Field::zeros(grid, grid.whole());
    file.read(names[variable], field);
    (variable > grid.dimensions ? values_.back() : values_[variable]) = std::move(field.values);
  }
}

StoredFlow::State StoredFlow::state_in(const Index3& cell, const Point& offset) const {
  State mean{};
  State state{};
  const Block whole = grid.whole();
  for (int variable = 0; variable < std::ssize(values_); ++variable) {
    const std::vector<double>& values = values_[variable];
    if (values.empty()) continue;
    mean[variable] = values[whole.number(cell)];
    state[variable] = solver::value_within(grid, values, cell, offset);
  }
  return solver::to_primitive<3>(state, gamma).is_physical() ? state : mean;
}

StoredFlow::Mean StoredFlow::mean_over(const Point& lower, const Point& upper,
                                       const IsHidden& is_hidden) const {
  return solver::mean_over<State>(grid, geometry, lower, upper, [&](const Index3& cell, const Point& offset) {
    State state = state_in(cell, offset);
    if (is_hidden && !std::isnan(state[0]) && is_hidden(grid.centre(cell))) state[0] = NAN;
    return state;
  });
}

double StoredFlow::Disturbance::speed_in(const solver::Primitive<3>& gas) const {
  return std::hypot(gas.velocity[0] - still.velocity[0], gas.velocity[1] - still.velocity[1],
                    gas.velocity[2] - still.velocity[2]);
}

StoredFlow::Disturbance StoredFlow::disturbance(const std::optional<solver::Primitive<3>>& still) const {
  const Block whole = grid.whole();
  const auto gas_in = [&](Index n) { return solver::to_primitive<3>(state_in(whole.cell(n), {}), gamma); };
  Disturbance found{.still = still.value_or(gas_in(whole.size() - 1))};
  found.least_pressure = 1e-6 * found.still.p;
  for (Index n = 0; n < whole.size(); ++n) {
    const solver::Primitive<3> gas = gas_in(n);
    found.least_pressure = std::fmax(found.least_pressure, 0.01 * found.pressure_in(gas));
    found.least_speed = std::fmax(found.least_speed, 1e-4 * found.speed_in(gas));
  }
  for (Index n = 0; n < whole.size(); ++n) {
    if (!found.holds(gas_in(n))) continue;
    const Point centre = grid.centre(whole.cell(n));
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      found.lower[axis] = std::min(found.lower[axis], centre[axis] - grid.spacing(axis) / 2);
      found.upper[axis] = std::max(found.upper[axis], centre[axis] + grid.spacing(axis) / 2);
    }
  }
  return found;
}

}  // namespace brink::jobs
