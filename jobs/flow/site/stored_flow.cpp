#include "jobs/flow/site/stored_flow.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "io/grid/hdf5.hpp"
#include "jobs/flow/restart.hpp"
#include "jobs/flow/run_plan.hpp"
#include "jobs/flow/site/file_version.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"
#include "solver/domain/geometry.hpp"
#include "solver/layout.hpp"

namespace brink::jobs {
namespace {

/// By Simpson's rule, which is exact here.
double centroid_between(Geometry geometry, double inner, double outer) {
  const auto area = [&](double radius) { return solver::area_at(geometry, radius); };
  const double middle = (inner + outer) / 2;
  return middle +
         (outer - inner) / 2 * (area(outer) - area(inner)) / (area(inner) + 4 * area(middle) + area(outer));
}

}  // namespace

StoredFlow::StoredFlow(const io::Path& path) {
  const io::Hdf5File file(path);
  require(file.has_field("energy") && file.has_attribute("step"), "{} is not a snapshot of a run",
          path.string());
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

std::shared_ptr<const StoredFlow> StoredFlow::shared(const io::Path& path) {
  static std::mutex one_at_a_time;
  static FileVersion last_file;
  static std::weak_ptr<const StoredFlow> last;
  const FileVersion file = FileVersion::of(path);
  const std::scoped_lock lock(one_at_a_time);
  std::shared_ptr<const StoredFlow> flow = file == last_file ? last.lock() : nullptr;
  if (!flow) flow = std::make_shared<const StoredFlow>(path);
  last_file = file;
  last = flow;
  return flow;
}

std::vector<StoredFlow::Overlap> StoredFlow::overlaps(int axis, double lower, double upper) const {
  if (axis >= grid.dimensions) return {{0, 1, 0}};
  constexpr double rounding = 1e-9;
  const double spacing = grid.spacing(axis);
  const auto position_of = [&](double coordinate) {
    return std::clamp((coordinate - grid.lower[axis]) / spacing, 0.0, static_cast<double>(grid.cells[axis]));
  };
  const Geometry kind = geometry_along(axis);
  std::vector<Overlap> all;
  for (auto n = static_cast<Index>(position_of(lower) + rounding);
       static_cast<double>(n) < position_of(upper) - rounding; ++n) {
    const double inner = grid.lower[axis] + static_cast<double>(n) * spacing;
    const double from = std::max(lower, inner);
    const double to = std::min(upper, inner + spacing);
    const double offset =
        (centroid_between(kind, from, to) - centroid_between(kind, inner, inner + spacing)) / spacing;
    all.push_back(
        {.position = n,
         .size = solver::volume_between(kind, from, to) / solver::volume_between(kind, lower, upper),
         .offset = std::abs(offset) > rounding ? offset : 0});
  }
  return all;
}

StoredFlow::State StoredFlow::state_in(const Index3& cell, const Point& offset) const {
  State mean{};
  State state{};
  const Block whole = grid.whole();
  for (int variable = 0; variable < std::ssize(values_); ++variable) {
    const std::vector<double>& values = values_[variable];
    if (values.empty()) continue;
    state[variable] = mean[variable] = values[whole.number(cell)];
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      if (offset[axis] == 0 || cell[axis] == 0 || cell[axis] + 1 == grid.cells[axis]) continue;
      const double below = mean[variable] - values[whole.number(solver::moved(cell, axis, -1))];
      const double above = values[whole.number(solver::moved(cell, axis, 1))] - mean[variable];
      if (below * above > 0)
        state[variable] += offset[axis] * (std::abs(below) < std::abs(above) ? below : above);
    }
  }
  return solver::to_primitive<3>(state, gamma).is_physical() ? state : mean;
}

StoredFlow::Mean StoredFlow::mean_over(const Point& lower, const Point& upper,
                                       const IsHidden& is_hidden) const {
  const std::array along{overlaps(0, lower[0], upper[0]), overlaps(1, lower[1], upper[1]),
                         overlaps(2, lower[2], upper[2])};
  Mean mean;
  double gas = 0;
  for (const Overlap& z : along[2]) {
    for (const Overlap& y : along[1]) {
      for (const Overlap& x : along[0]) {
        const State state = state_in({x.position, y.position, z.position}, {x.offset, y.offset, z.offset});
        const double size = x.size * y.size * z.size;
        mean.share += size;
        const bool is_solid = std::isnan(state[0]) ||
                              (is_hidden && is_hidden(grid.centre({x.position, y.position, z.position})));
        mean.has_solid = mean.has_solid || is_solid;
        if (is_solid) continue;
        gas += size;
        for (std::size_t v = 0; v < state.size(); ++v) mean.state[v] += size * state[v];
      }
    }
  }
  if (gas == 0) return {.is_solid = mean.share > 0, .has_solid = mean.has_solid};
  for (double& value : mean.state) value /= gas;
  return mean;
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
