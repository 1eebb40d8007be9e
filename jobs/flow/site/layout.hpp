// What a case knows of its solids besides their shapes.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "brink/solids.hpp"
#include "brink/solver/problem.hpp"
#include "io/geo/layers.hpp"
#include "io/spelling.hpp"
#include "platform/polygon.hpp"

namespace brink::jobs {

/// A footprint or a part of one, in the grid's coordinates.
struct Building {
  std::string name;  ///< Several may share it.
  Polygons outline;
  double base = 0;  ///< of its walls, or the level of the ground on which it stands
  double top = 0;
  Index feature = 0;  ///< its position in the map, or that of the outline of which it is a part
  double floor = 0;   ///< down to which its walls reach into any terrain
};

using Buildings = std::vector<Building>;

/// A named part of a mesh, in the grid's coordinates.
struct MeshPart {
  std::string name;  ///< empty for what the file leaves without one
  std::vector<Triangle> triangles;
};

/// What a solid was made from.
struct SolidOrigin {
  enum class Kind { box, sphere, region, mesh, footprints, terrain };

  Kind kind = Kind::region;
  std::shared_ptr<const Buildings> footprints;
  std::shared_ptr<const std::vector<MeshPart>> parts;  ///< if a mesh has several
};

/// A solid whose surface is the ground.
struct GroundSolid {
  Index position = 0;       ///< among the problem's solids
  bool is_terrain = false;  ///< or else a mesh that spans the grid, with gas or nothing below it
};

struct SiteLayout {
  io::Words listed;                  ///< the names of all solids, of those that are not enabled too
  std::vector<SolidOrigin> origins;  ///< of the problem's solids
  io::GridFrame frame;
  std::vector<GroundSolid> ground;
};

/// To end a message about a point within a solid: the building that holds it, or the height of the terrain.
std::string whereabouts(const SiteLayout& layout, const Problem& problem, const Point& point);

/// Adds the meshes that serve as the ground, though they are not given as terrain, and returns any warnings.
io::Words find_ground_meshes(const std::vector<Index>& meshes, const Problem& problem, SiteLayout& layout);

/// For each column of a 3D grid, x fastest, the height of the ground's surface, or of the grid's floor.
std::vector<double> ground_heights(const SiteLayout& layout, const Problem& problem);

/// Likewise, the lowest layer whose centres are above that.
std::vector<Index> layers_above_ground(const SiteLayout& layout, const Problem& problem);

}  // namespace brink::jobs
