#include "platform/math/places_in_polygons.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace brink {
namespace {

struct Place {
  double y;
  double x;
  std::size_t number;
  int windings = 0;
};

/// Counts the edge for each place that lies west of it.
void add_edge(MapPoint south, MapPoint north, int sense, std::span<Place> northwards) {
  // Neighbours then round their shared edge alike, so that no place falls between them.
  if (north[1] < south[1]) {
    std::swap(south, north);
    sense = -sense;
  }
  for (auto place = std::ranges::lower_bound(northwards, south[1], {}, &Place::y);
       place != northwards.end() && place->y < north[1]; ++place) {
    if (place->x < std::lerp(south[0], north[0], (place->y - south[1]) / (north[1] - south[1])))
      place->windings += sense;
  }
}

}  // namespace

std::vector<bool> places_in_polygons(std::span<const MapPoint> places, const Polygons& polygons) {
  std::vector<Place> northwards;
  for (std::size_t n = 0; n < places.size(); ++n) {
    const auto [x, y] = places[n];
    if (std::isfinite(x) && std::isfinite(y)) northwards.push_back({y, x, n});
  }
  std::ranges::sort(northwards, {}, &Place::y);

  for (const Polygon& polygon : polygons) {
    for (const Ring& ring : polygon) {
      const bool is_hole = &ring != polygon.data();
      const int sense = (signed_area(ring) > 0) != is_hole ? 1 : -1;
      for (std::size_t n = 0; n < ring.size(); ++n)
        add_edge(ring[n], ring[(n + 1) % ring.size()], sense, northwards);
    }
  }
  std::vector<bool> is_inside(places.size());
  for (const Place& place : northwards) is_inside[place.number] = place.windings > 0;
  return is_inside;
}

}  // namespace brink
