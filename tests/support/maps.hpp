// Maps for the tests, in GeoJSON or as GDAL's own tools write them.
#pragma once

#include <fmt/ranges.h>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "platform/polygon.hpp"
#include "scratch.hpp"

namespace brink::testing {

/// The properties are JSON without its braces.
inline std::string footprint(const Ring& ring, const std::string& properties = "") {
  return fmt::format(
      R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "Polygon", "coordinates": [[{}, {}]]}}}})",
      properties, fmt::join(ring, ", "), ring.front());
}

inline std::string rectangle(const MapPoint& lower, const MapPoint& upper,
                             const std::string& properties = "") {
  return footprint(Extent{lower, upper}.corners(), properties);
}

inline std::string geojson(const std::vector<std::string>& features, const std::string& crs = "") {
  return fmt::format(
      R"({{"type": "FeatureCollection", {}"features": [{}]}})",
      crs.empty() ? "" : fmt::format(R"("crs": {{"type": "name", "properties": {{"name": "{}"}}}}, )", crs),
      fmt::join(features, ",\n"));
}

inline void run_tool(const Scratch& folder, const std::string& command) {
  const std::string line = fmt::format("cd '{}' && ({}) >tool.log 2>&1", (folder / "").string(), command);
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system(line.c_str()) != 0)
    throw std::runtime_error("this failed, and may need gdal-bin: " + command);
}

}  // namespace brink::testing
