#include "platform/math/nearest_points.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "platform/math/distance.hpp"
#include "platform/math/kd_order.hpp"

namespace brink {
namespace {

constexpr Index leaf_size = 32;

}  // namespace

NearestPoints::NearestPoints(const Table& points)
    : rows_(kd_order(points, std::vector(points.columns(), 1.0))),
      points_(points.select_rows(rows_)),
      first_leaf_(static_cast<Index>(std::bit_ceil<std::size_t>(divide_up(points.rows(), leaf_size)))),
      lower_{.names = points.names, .values = std::vector(2 * first_leaf_ * points.columns(), HUGE_VAL)},
      upper_{.names = points.names, .values = std::vector(2 * first_leaf_ * points.columns(), -HUGE_VAL)} {
  for (Index i = 0; i < points_.rows(); ++i) {
    for (Index box = first_leaf_ + i / leaf_size; box > 0; box /= 2) {
      for (Index d = 0; d < points_.columns(); ++d) {
        lower_.at(box, d) = std::min(lower_.at(box, d), points_.at(i, d));
        upper_.at(box, d) = std::max(upper_.at(box, d), points_.at(i, d));
      }
    }
  }
}

double NearestPoints::squared_gap(Index box, std::span<const double> place) const {
  double sum = 0;
  for (Index d = 0; d < std::ssize(place); ++d)
    sum += square(std::max({lower_.at(box, d) - place[d], place[d] - upper_.at(box, d), 0.0}));
  return sum;
}

// NOLINTNEXTLINE(misc-no-recursion)
void NearestPoints::search(Index box, std::span<const double> place, std::size_t count,
                           std::vector<Found>& found) const {
  if (box >= first_leaf_) {
    const Index first = (box - first_leaf_) * leaf_size;
    for (Index i = first; i < std::min(first + leaf_size, std::ssize(rows_)); ++i) {
      const Found point{.squared_distance = squared_distance(points_.row(i), place), .row = rows_[i]};
      if (found.size() == count && found.back() < point) continue;
      if (found.size() == count) found.pop_back();
      found.insert(std::ranges::upper_bound(found, point, std::less()), point);
    }
    return;
  }
  const std::pair<Found, Found> halves = std::minmax(Found{squared_gap(2 * box, place), 2 * box},
                                                     Found{squared_gap(2 * box + 1, place), 2 * box + 1});
  for (const Found& half : {halves.first, halves.second}) {
    if (found.size() < count || half.squared_distance <= found.back().squared_distance)
      search(half.row, place, count, found);
  }
}

std::vector<NearestPoints::Found> NearestPoints::around(std::span<const double> place, Index count) const {
  std::vector<Found> found;
  found.reserve(count);
  search(1, place, count, found);
  return found;
}

}  // namespace brink
