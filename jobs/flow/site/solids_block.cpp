#include "jobs/flow/site/solids_block.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "brink/solids.hpp"
#include "geometry/cell_search.hpp"
#include "jobs/flow/site/solid_checks.hpp"
#include "jobs/flow/site/solid_files.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/contains.hpp"

namespace brink::jobs {
namespace {

std::shared_ptr<const Shape> read_box(const io::Entry& box, int dimensions) {
  box.allow({"lower", "upper"});
  const Point lower = read_point(box["lower"], dimensions);
  const Point upper = read_point(box["upper"], dimensions);
  box.stop_if_faulty();
  return box.blame([&] { return box_shape(lower, upper); });
}

std::shared_ptr<const Shape> read_sphere(const io::Entry& sphere, int dimensions) {
  sphere.allow({"centre", "radius"});
  const Point centre = read_point(sphere["centre"], dimensions);
  return sphere_shape(centre, sphere["radius"].number(io::positive));
}

std::shared_ptr<const Shape> read_region(const io::Entry& where, const std::string& name, const Grid& grid) {
  const io::Formula formula = where.formula();
  if (formula.uses_time) where.fail("solids stand still, so this cannot use t");
  return region_shape([formula, name, grid](const Point& point) {
    const double value = formula.at(point);
    if (!std::isnan(value)) return value != 0;
    // Walls are also probed just beyond the grid, where the expression need not hold.
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      if (!grid.spans(axis, point[axis])) return false;
    }
    throw InputError(fmt::format("the 'where' of the solid '{}' is not a number at ({:.6g})", name,
                                 fmt::join(point.begin(), point.begin() + grid.dimensions, ", ")));
  });
}

void add_solid(const io::Entry& entry, const Grid& grid, CaseSolids& result) {
  const io::Words file_keys{"scale", "offset", "height", "origin", "coordinates"};
  io::Words keys{"box", "sphere", "where", "file"};
  const io::Words kinds = keys;
  keys.insert(keys.end(), file_keys.begin(), file_keys.end());
  entry.allow(keys);
  const io::Entry kind = entry.one_of(kinds);
  if (kind.key() != "file") entry.refuse(file_keys, "this applies only to a solid from a file");
  entry.stop_if_faulty();

  Solid solid{.name = entry.key()};
  SolidSource source = SolidSource::keys;
  if (kind.key() == "box") {
    solid.shape = read_box(kind, grid.dimensions);
  } else if (kind.key() == "sphere") {
    solid.shape = read_sphere(kind, grid.dimensions);
  } else if (kind.key() == "where") {
    solid.shape = read_region(kind, solid.name, grid);
  } else {
    const SolidFile file = read_solid_file(entry, grid.dimensions);
    solid.shape = file.shape;
    source = file.is_map ? SolidSource::map : SolidSource::mesh;
    if (!contains(result.files, file.path)) result.files.push_back(file.path);
    result.warnings.insert(result.warnings.end(), file.warnings.begin(), file.warnings.end());
  }
  entry.stop_if_faulty();
  check_solid(entry, solid, source, grid, result.warnings);
  result.solids.push_back(std::move(solid));
}

}  // namespace

CaseSolids read_solids(const io::Entry& entry, const Grid& grid) {
  CaseSolids result;
  for (const io::Entry& member : entry.members()) add_solid(member, grid, result);
  if (result.solids.size() > 1 && !entry.blame([&] { return geometry::leave_some_gas(grid, result.solids); }))
    entry.fail("together, the solids fill the whole grid");
  return result;
}

}  // namespace brink::jobs
