#pragma once

#include <string_view>

namespace brink::io {

/// What a column or an axis measures.
enum class Direction { longitude, latitude, x, y, z, time, unknown };

/// By its name alone, which may carry units and common affixes: "Latitude (deg)", "lat_dd", "northing",
/// "y [m]". No name stands for time.
Direction direction_of(std::string_view name);

inline bool names_longitude(std::string_view name) {
  return direction_of(name) == Direction::longitude;
}

inline bool names_latitude(std::string_view name) {
  return direction_of(name) == Direction::latitude;
}

/// Whether two names of coordinates differ as a northward one does from an eastward one: start_lat and
/// start_lon, UTM_N and UTM_E, y_um and x_um.
bool are_north_and_east(std::string_view first, std::string_view second);

/// 0, 1 or 2 for the axis along which it usually runs, or else -1.
int usual_axis(Direction direction);

}  // namespace brink::io
