#pragma once

#include "io/geo/geo.hpp"
#include "results/destination.hpp"

namespace brink::results {

inline void write_raster(Destination& to, const std::string& name, const Grid& grid,
                         const std::string& projection, const io::Arrays& arrays) {
  const std::string side_text = io::write_geotiff(to.file(name), grid, projection, arrays);
  if (!side_text.empty()) io::write_text(to.file(name + ".aux.xml"), side_text);
}

}  // namespace brink::results
