// Buildings from the outlines on a map.
#pragma once

#include "jobs/flow/site/map_frame.hpp"
#include "jobs/flow/site/terrain.hpp"

namespace brink::jobs {

/// The buildings of a map that lie near the grid, before they are put on the ground.
struct Footprints {
  struct One {
    Building building;  ///< Its heights are from the ground.
    Polygons plot;      ///< of the whole building, if it is a part of one
  };

  std::vector<One> all;
  Extent extent;
  Extent whole_map;  ///< with those that lie far from the grid
  io::Words warnings;
};

/// `parameters` are the names that the case declares.
std::shared_ptr<const Footprints> read_footprints(io::Memo& memo, const MapFile& map, const Grid& grid,
                                                  const io::Words& parameters);

/// They stand on the terrain if there is one, and otherwise on z = `level`. Throws InputError.
MadeShape build_on(io::Memo& memo, const std::shared_ptr<const Footprints>& footprints,
                   const Terrain& terrain, double level, const Grid& grid);

}  // namespace brink::jobs
