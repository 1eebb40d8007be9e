#include "jobs/flow/site/stored_start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/flow/site/stored_flow.hpp"
#include "jobs/names.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/device/loops.hpp"
#include "solver/boundary/given_states.hpp"
#include "solver/problem.hpp"

namespace brink::jobs {
namespace {

/// How a stored flow lies in a new grid.
struct Placing {
  std::shared_ptr<const StoredFlow> flow;
  std::optional<StateFunction> ambient;
  bool is_revolved = false;  ///< whether its radius becomes a distance from a point or a line
  Point at{};                ///< where its origin goes
  int axis = -1;             ///< along which that line runs

  /// Its momentum lies along the new grid's axes.
  [[nodiscard]] StoredFlow::Mean mean_in(const Grid& grid, const Index3& cell, double cells_wide) const {
    Point away = grid.centre(cell);
    Point lower{};
    Point upper{};
    for (int a = 0; a < grid.dimensions; ++a) {
      away[a] -= at[a];
      lower[a] = away[a] - cells_wide * grid.spacing(a) / 2;
      upper[a] = away[a] + cells_wide * grid.spacing(a) / 2;
    }
    if (!is_revolved) return flow->mean_over(lower, upper);

    // The cell is taken as a shell, or a ring, that is as thick as the cell is along the radius.
    if (axis >= 0) away[axis] = 0;
    const double radius = solver::distance_between(away, {});
    double thickness = 0;
    for (int a = 0; a < grid.dimensions; ++a) {
      away[a] = radius > 0 ? away[a] / radius : 0;
      thickness = std::hypot(thickness, (radius > 0 ? away[a] : 1) * (upper[a] - lower[a]));
    }
    const int last = flow->grid.dimensions - 1;
    Point from{last == 1 ? lower[axis] : 0};
    Point to{last == 1 ? upper[axis] : 0};
    from[last] = std::max(0.0, radius - thickness / 2);
    to[last] = radius + thickness / 2;
    StoredFlow::Mean mean = flow->mean_over(from, to);
    const double axial = last == 1 ? mean.state[1] : 0;
    const double radial = mean.state[1 + last];
    for (int a = 0; a < 3; ++a) mean.state[1 + a] = a == axis ? axial : radial * away[a];
    return mean;
  }

  /// The ambient state's primitive variables in the cells of `field`, or nothing if there is no such state.
  [[nodiscard]] std::vector<Field> ambient_like(const Field& field) const {
    if (!ambient) return {};
    const StateFunction& state = *ambient;
    std::vector<Field> around(field.grid.dimensions + 2, Field::zeros(field.grid, field.block));
    for (int v = 0; v < std::ssize(around); ++v) solver::evaluate_primitive(state, v, around[v], 0);
    return around;
  }

  /// Of rho, the velocity along x, y and z, and p. A cell that neither state reaches gets NaN.
  void fill(int variable, Field& field) const {
    const int dimensions = field.grid.dimensions;
    const std::vector<Field> around = ambient_like(field);
#pragma omp parallel for schedule(dynamic, 256) if (field.block.size() > worth_threads)
    for (Index n = 0; n < field.block.size(); ++n) {
      StoredFlow::Mean mean = mean_in(field.grid, field.block.cell(n), 1);
      if (mean.is_solid) mean = beside_solid(field.grid, field.block.cell(n));
      solver::Primitive<3> gas{.rho = NAN, .velocity = {}, .p = NAN};
      if (!around.empty()) {
        gas = {.rho = around.front().values[n], .velocity = {}, .p = around.back().values[n]};
        for (int a = 0; a < dimensions; ++a) gas.velocity[a] = around[1 + a].values[n];
      }
      if (mean.share > 0) {
        const StoredFlow::State rest = solver::to_conserved<3>(gas, flow->gamma);
        for (std::size_t v = 0; v < rest.size() && !around.empty() && mean.share < 1 - 1e-9; ++v)
          mean.state[v] = std::lerp(rest[v], mean.state[v], mean.share);
        gas = solver::to_primitive<3>(mean.state, flow->gamma);
      }
      field.values[n] =
          std::array{gas.rho, gas.velocity[0], gas.velocity[1], gas.velocity[2], gas.p}[variable];
    }
  }

  /// A finer grid has gas where the stored one had the steps of a solid's surface.
  [[nodiscard]] StoredFlow::Mean beside_solid(const Grid& grid, const Index3& cell) const {
    StoredFlow::Mean mean =
        mean_in(grid, cell, 1 + 3 * flow->grid.smallest_spacing() / grid.smallest_spacing());
    if (mean.share > 0) mean.share = 1;
    return mean;
  }
};

void place_in_grid(const io::Entry& initial, const Problem& problem, Placing& placing) {
  const StoredFlow& flow = *placing.flow;
  const int dimensions = problem.grid.dimensions;
  const bool is_flat = problem.geometry == Geometry::cartesian;
  const bool has_axis = problem.geometry == Geometry::axisymmetric;
  const bool is_alike = flow.geometry == problem.geometry && flow.grid.dimensions <= dimensions;
  placing.is_revolved =
      !is_alike && flow.geometry != Geometry::cartesian &&
      (has_axis || (is_flat && dimensions >= (flow.geometry == Geometry::cylindrical ? 2 : 3)));
  if (!is_alike && !placing.is_revolved) {
    initial["file"].fail(fmt::format("its {}D {} flow does not fit a {}D {} grid", flow.grid.dimensions,
                                     io::name_of(geometry_names, flow.geometry), dimensions,
                                     io::name_of(geometry_names, problem.geometry)));
  }
  if (initial["at"].present() || (placing.is_revolved && is_flat))
    placing.at = read_point(initial["at"], dimensions);
  if (!is_flat && placing.at[dimensions - 1] != 0) initial["at"].fail("on this grid it must lie at radius 0");

  const bool has_line = placing.is_revolved && flow.geometry != Geometry::spherical;
  if (has_line && dimensions == 3) {
    placing.axis = static_cast<int>(
        initial["axis"].word({"x", "y", "z"}, flow.geometry == Geometry::cylindrical ? "z" : "x"));
  } else {
    initial.refuse({"axis"}, "this key is for a cylindrical or axisymmetric flow in a 3D grid");
    if (has_line && has_axis) placing.axis = 0;
  }
}

void require_whole_grid_reached(const io::Entry& entry, const Grid& grid, const Placing& placing) {
  for (Index corner = 0; corner < 8; ++corner) {
    Index3 cell = Block{.cells = {2, 2, 2}}.cell(corner);
    for (int a = 0; a < 3; ++a) cell[a] *= grid.cells[a] - 1;
    if (const StoredFlow::Mean mean = placing.mean_in(grid, cell, 1); mean.share > 0 || mean.is_solid)
      continue;
    entry.fail(fmt::format("it does not reach {}; give the ambient state for the rest of the grid",
                           solver::describe_position(grid, cell)));
  }
}

}  // namespace

void read_stored_start(const io::Entry& initial, Problem& problem) {
  const io::Entry entry = initial["file"];
  const io::Path path = entry.file();
  Placing placing{.flow = entry.blame([&] { return StoredFlow::shared(path); }), .ambient = problem.ambient};
  const StoredFlow& flow = *placing.flow;
  if (flow.gamma != problem.gas.gamma)
    entry.fail(
        fmt::format("it holds a gas with gamma {}, but the case has {}", flow.gamma, problem.gas.gamma));
  place_in_grid(initial, problem, placing);
  if (initial["clock"].word({"zero", "stored"}, "zero") == 1) problem.start_time = flow.time;
  if (!problem.ambient) require_whole_grid_reached(entry, problem.grid, placing);

  StateFunction& start = problem.initial;
  const auto function_of = [&](int variable) {
    return [placing, variable](Field& field, double /*time*/) { placing.fill(variable, field); };
  };
  start.rho = function_of(0);
  for (int a = 0; a < 3; ++a) start.velocity[a] = function_of(1 + a);
  start.p = function_of(4);
}

}  // namespace brink::jobs
