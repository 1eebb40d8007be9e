#include "jobs/flow/site/stored_start.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "geometry/lattice.hpp"
#include "jobs/flow/site/stored_flow.hpp"
#include "jobs/names.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/device/loops.hpp"
#include "solver/domain/places.hpp"
#include "solver/physics/given_states.hpp"
#include "solver/problem.hpp"
#include "solver/transfer/shells.hpp"

namespace brink::jobs {
namespace {

struct StoredFlowRecipe {
  io::Path path;

  [[nodiscard]] std::shared_ptr<const StoredFlow> make() const {
    return std::make_shared<const StoredFlow>(path);
  }
  bool operator==(const StoredFlowRecipe&) const = default;
};

/// How a stored flow lies in a new grid.
struct Placing {
  std::shared_ptr<const StoredFlow> flow;
  std::optional<StateFunction> ambient;
  bool is_revolved = false;   ///< whether its radius becomes a distance from a point or a line
  Point at{};                 ///< where its origin goes
  int axis = -1;              ///< along which that line runs
  std::vector<Solid> solids;  ///< of the new case, if the flow lies in it as it was stored

  [[nodiscard]] bool is_in_place() const { return !is_revolved && at == Point{}; }

  /// Its momentum lies along the new grid's axes.
  [[nodiscard]] StoredFlow::Mean mean_around(const Grid& grid, Point away, double cells_wide,
                                             const StoredFlow::IsHidden& is_hidden = {}) const {
    Point lower{};
    Point upper{};
    for (int a = 0; a < grid.dimensions; ++a) {
      away[a] -= at[a];
      lower[a] = away[a] - cells_wide * grid.spacing(a) / 2;
      upper[a] = away[a] + cells_wide * grid.spacing(a) / 2;
    }
    if (!is_revolved) return flow->mean_over(lower, upper, is_hidden);

    // The cell is taken as a shell, or a ring, that is as thick as the cell is along the radius.
    if (axis >= 0) away[axis] = 0;
    const double radius = solver::distance_between(away, {});
    const Point widths{upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]};
    const solver::Shell shell = solver::shell_like_box(away, widths, grid.dimensions);
    for (int a = 0; a < grid.dimensions; ++a) away[a] = radius > 0 ? away[a] / radius : 0;
    const int last = flow->grid.dimensions - 1;
    Point from{last == 1 ? lower[axis] : 0};
    Point to{last == 1 ? upper[axis] : 0};
    from[last] = shell.inner;
    to[last] = shell.outer;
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
      StoredFlow::Mean mean = gas_in(field.grid, field.block.cell(n));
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

  /// A finer grid has gas where the stored one had the steps of a solid's surface. No gas comes from behind a
  /// thin wall, unless the cell's centre can see none, as when it lies in the side of a slot.
  [[nodiscard]] StoredFlow::Mean gas_in(const Grid& grid, const Index3& cell) const {
    const Point centre = grid.centre(cell);
    const double wider = 1 + 3 * flow->grid.smallest_spacing() / grid.smallest_spacing();
    const geometry::Lattice lattice(grid);
    const Shape::Bounds reach = lattice.box_of(lattice.widened({.offset = cell}, static_cast<Index>(wider)));
    std::vector<Solid> near;
    std::ranges::copy_if(solids, std::back_inserter(near),
                         [&](const Solid& solid) { return solid.shape->cover(reach) == Shape::Cover::part; });
    const StoredFlow::IsHidden is_out_of_sight = [&](const Point& stored) {
      return !geometry::is_in_sight(grid, near, centre, stored);
    };
    for (const StoredFlow::IsHidden& is_hidden :
         {near.empty() ? nullptr : is_out_of_sight, StoredFlow::IsHidden()}) {
      StoredFlow::Mean mean = mean_around(grid, centre, 1, is_hidden);
      if (!mean.is_solid) return mean;
      mean = mean_around(grid, centre, wider, is_hidden);
      if (mean.share > 0) mean.share = 1;
      if (!mean.is_solid) return mean;
    }
    return {.is_solid = true};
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
    const StoredFlow::Mean mean = placing.mean_around(grid, grid.centre(cell), 1);
    if (mean.share > 0 || mean.is_solid) continue;
    entry.fail(fmt::format("it does not reach {}; give the ambient state for the rest of the grid",
                           solver::describe_position(grid, cell)));
  }
}

/// Looks for a wall that the stored waves would lie across, though they never met it.
class WallSearch {
 public:
  WallSearch(const Problem& problem, const Placing& placing)
      : problem_(&problem), placing_(&placing), lattice_(problem.grid) {
    std::optional<solver::Primitive<3>> still;
    if (problem.ambient && !placing.is_revolved) {
      const GasState gas =
          solver::state_at(problem, *problem.ambient, solver::cell_holding(problem.grid, placing.at));
      still = {.rho = gas.rho, .velocity = gas.velocity, .p = gas.p};
    }
    waves_ = placing.flow->disturbance(still);
    if (waves_.lower[0] > waves_.upper[0]) return;
    const int stored_axes = placing.flow->grid.dimensions;
    Shape::Bounds reach = geometry::everywhere;
    for (int axis = 0; axis < 3; ++axis) {
      if (is_uniform_along(axis)) continue;
      const bool is_radial = placing.is_revolved && axis != placing.axis;
      const int own = placing.is_revolved ? 0 : axis;
      reach.lower[axis] = placing.at[axis] + (is_radial ? -waves_.upper[stored_axes - 1] : waves_.lower[own]);
      reach.upper[axis] = placing.at[axis] + waves_.upper[is_radial ? stored_axes - 1 : own];
    }
    near_ = lattice_.cells_near(reach);
  }

  /// The place where it first meets the waves.
  [[nodiscard]] std::optional<Point> on_solid(const Shape& shape) const {
    return on_solid(shape, near_.overlap(lattice_.cells_near(shape.bounds())));
  }

  [[nodiscard]] std::optional<Point> on_side(int side) const {
    const Grid& grid = problem_->grid;
    const int axis = side / 2;
    Block layer = grid.whole();
    layer.offset[axis] = side % 2 == 0 ? 0 : grid.cells[axis] - 1;
    layer.cells[axis] = 1;
    std::optional<Point> nearest;
    geometry::for_each_cell(layer.overlap(near_), [&](const Index3& cell) {
      Point place = grid.centre(cell);
      place[axis] = (side % 2 == 0 ? grid.lower : grid.upper)[axis];
      if (is_crossed(place, geometry::along_axis(axis)) &&
          !geometry::solid_holding(grid, problem_->solids, place))
        nearest = nearer(nearest, place);
    });
    return nearest;
  }

  [[nodiscard]] std::string reach_in_words() const {
    const int last = placing_->flow->grid.dimensions - 1;
    if (placing_->flow->geometry != Geometry::cartesian)
      return fmt::format("a radius of {:.4g}", waves_.upper[last]);
    return fmt::format("from [{:.4g}] to [{:.4g}] in its own grid",
                       fmt::join(std::span(waves_.lower).first(last + 1), ", "),
                       fmt::join(std::span(waves_.upper).first(last + 1), ", "));
  }

 private:
  [[nodiscard]] bool is_uniform_along(int axis) const {
    const StoredFlow& flow = *placing_->flow;
    if (!placing_->is_revolved) return axis >= flow.grid.dimensions;
    return axis == placing_->axis && flow.geometry == Geometry::cylindrical;
  }

  [[nodiscard]] std::optional<Point> nearer(const std::optional<Point>& one,
                                            const std::optional<Point>& other) const {
    if (!one || !other) return one ? one : other;
    return solver::distance_between(*one, placing_->at) <= solver::distance_between(*other, placing_->at)
               ? one
               : other;
  }

  /// By the waves. They do not cross a plane of their own symmetry, nor their own
  /// solids.
  [[nodiscard]] bool is_crossed(const Point& place, const Point& normal) const {
    double off_centre = 0;
    double across = 0;
    for (int axis = 0; axis < problem_->grid.dimensions; ++axis) {
      if (is_uniform_along(axis)) continue;
      off_centre += normal[axis] * (place[axis] - placing_->at[axis]);
      across = std::hypot(across, normal[axis]);
    }
    if (placing_->is_revolved ? std::abs(off_centre) <= lattice_.width(normal) / 2 : across < 1e-6)
      return false;
    const Grid& grid = problem_->grid;
    const StoredFlow& flow = *placing_->flow;
    const StoredFlow::Mean mean = placing_->mean_around(grid, place, 0.1);
    return mean.share > 0 && waves_.holds(solver::to_primitive<3>(mean.state, flow.gamma)) &&
           !placing_->mean_around(grid, place, 3 + 3 * flow.grid.smallest_spacing() / grid.smallest_spacing())
                .has_solid;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  [[nodiscard]] std::optional<Point> on_solid(const Shape& shape, const Block& block) const {
    if (block.size() == 0 || shape.cover(lattice_.reach_of(lattice_.grown(block))) != Shape::Cover::part)
      return {};
    if (block.size() > 1) {
      const std::array<Block, 2> halves = geometry::halves_of(block);
      return nearer(on_solid(shape, halves[0]), on_solid(shape, halves[1]));
    }
    const Index3& cell = block.offset;
    if (lattice_.is_inside(shape, cell)) return {};
    const Point from = lattice_.centre(cell);
    for (int side = 0; side < 2 * lattice_.dimensions(); ++side) {
      const Index3 next = geometry::moved(cell, side / 2, side % 2 == 0 ? -1 : 1);
      if (!lattice_.has(next)) continue;
      const std::optional<Shape::Crossing> crossing =
          shape.first_crossing(from, lattice_.centre(next), lattice_.resolution());
      if (!crossing) continue;
      const Point place = geometry::between(from, lattice_.centre(next), crossing->share);
      if (is_crossed(place, geometry::unit(crossing->normal))) return place;
    }
    return {};
  }

  const Problem* problem_;
  const Placing* placing_;
  geometry::Lattice lattice_;
  StoredFlow::Disturbance waves_;
  Block near_{.cells = {0, 0, 0}};
};

/// Whether the stored case had the same solid, though perhaps from a file that has since been moved.
bool has_met(const FlowSettings& stored, const FlowSettings& now, const std::string& name) {
  const std::string start = "solids." + name + '.';
  const auto own = [&](const FlowSettings& settings) {
    FlowSettings found(settings.lower_bound(start), settings.lower_bound("solids." + name + '/'));
    for (const char* const key : {"file", "terrain"}) {
      if (const auto file = found.find(start + key); file != found.end())
        file->second = io::Path(file->second).filename();
    }
    return found;
  };
  return own(stored) == own(now);
}

void require_no_wall_crossed(io::JobReader& job, const Problem& problem, const Placing& placing) {
  std::vector<const Solid*> unmet;
  if (!problem.solids.empty()) {
    const FlowSettings now = flow_settings(to_json(job.resolved()), "the case");
    for (const Solid& solid : problem.solids) {
      if (!placing.is_in_place() || !has_met(placing.flow->settings, now, solid.name))
        unmet.push_back(&solid);
    }
  }
  if (unmet.empty() && !placing.is_revolved) return;
  const WallSearch search(problem, placing);
  const auto refuse = [&](const std::optional<Point>& place, const std::string& wall) {
    if (!place) return;
    job["initial"]["file"].fail(
        fmt::format("the stored flow reaches {}, and so would lie across {} at {}, which it never met; store "
                    "it at an earlier time",
                    search.reach_in_words(), wall, solver::describe_point(problem.grid, *place)));
  };
  for (const Solid* const solid : unmet)
    refuse(search.on_solid(*solid->shape), fmt::format("the solid '{}'", solid->name));
  // A flow of the grid's own geometry may be cut in half at a mirror, on purpose.
  for (int side = 0; side < 2 * problem.grid.dimensions && placing.is_revolved; ++side) {
    if (solver::may_be(solver::boundary_at(problem, side), BoundaryKind::wall))
      refuse(search.on_side(side), "the wall " + solver::side_name(side));
  }
}

}  // namespace

void read_stored_start(io::JobReader& job, Problem& problem) {
  const io::Entry initial = job["initial"];
  const io::Entry entry = initial["file"];
  const io::Path path = entry.file();
  Placing placing{.flow = entry.blame([&] { return job.memo().made(StoredFlowRecipe{path}); }),
                  .ambient = problem.ambient};
  const StoredFlow& flow = *placing.flow;
  if (flow.gamma != problem.gas.gamma)
    entry.fail(
        fmt::format("it holds a gas with gamma {}, but the case has {}", flow.gamma, problem.gas.gamma));
  place_in_grid(initial, problem, placing);
  if (initial["clock"].word({"zero", "stored"}, "zero") == 1) problem.start_time = flow.time;
  if (!problem.ambient) require_whole_grid_reached(entry, problem.grid, placing);
  initial.stop_if_faulty();
  require_no_wall_crossed(job, problem, placing);
  if (placing.is_in_place() && flow.grid.dimensions == problem.grid.dimensions && flow.grid != problem.grid)
    placing.solids = problem.solids;

  StateFunction& start = problem.initial;
  const auto function_of = [&](int variable) {
    return [placing, variable](Field& field, double /*time*/) { placing.fill(variable, field); };
  };
  start.rho = function_of(0);
  for (int a = 0; a < 3; ++a) start.velocity[a] = function_of(1 + a);
  start.p = function_of(4);
}

}  // namespace brink::jobs
