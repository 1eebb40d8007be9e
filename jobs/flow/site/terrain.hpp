// The ground, from a raster or a mesh.
#pragma once

#include "jobs/flow/site/map_frame.hpp"

namespace brink::jobs {

struct TerrainTile {
  std::shared_ptr<const Shape> shape;
  Index triangles = 0;
  double lowest = 0;  ///< of its surface
  io::Words warnings;
};

/// Of a raster, it takes only what is needed to cover `wanted`.
TerrainTile read_terrain(io::Memo& memo, const MapFile& raster, const Extent& wanted, const Grid& grid);
/// Throws InputError.
TerrainTile read_terrain(io::Memo& memo, const MeshFile& mesh, const Grid& grid);

/// All of a case's terrain, which may be none.
struct Terrain {
  std::vector<std::shared_ptr<const Shape>> tiles;
  double lowest = HUGE_VAL;
  Extent covered;  ///< without a gap

  /// Throws InputError unless the tiles cover every column of the grid, in which gas would otherwise reach
  /// down.
  static Terrain of(const std::vector<TerrainTile>& tiles, const Grid& grid);
  [[nodiscard]] std::optional<double> height_at(const MapPoint& place) const;
  bool operator==(const Terrain&) const = default;
};

}  // namespace brink::jobs
