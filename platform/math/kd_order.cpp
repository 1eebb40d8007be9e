#include "platform/math/kd_order.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "platform/device/portable.hpp"

namespace brink {
namespace {

Index widest_column(const Table& points, std::span<const double> weights, std::span<const Index> rows) {
  const auto step = divide_up<Index>(std::ssize(rows), 256);
  Index widest = 0;
  double largest_width = 0;
  for (Index d = 0; d < points.columns(); ++d) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (Index i = 0; i < std::ssize(rows); i += step) {
      lowest = std::min(lowest, points.at(rows[i], d));
      highest = std::max(highest, points.at(rows[i], d));
    }
    if (const double width = (highest - lowest) * weights[d]; width > largest_width) {
      largest_width = width;
      widest = d;
    }
  }
  return widest;
}

// NOLINTNEXTLINE(misc-no-recursion)
void split(const Table& points, std::span<const double> weights, std::span<Index> rows) {
  if (std::ssize(rows) <= 32) return;
  const Index d = widest_column(points, weights, rows);
  const auto left = static_cast<Index>(std::bit_floor(rows.size() - 1));
  std::ranges::nth_element(rows, rows.begin() + left, {},
                           [&](Index row) { return std::tuple(points.at(row, d), row); });
#pragma omp task shared(points) if (left >= 2048)
  split(points, weights, rows.first(left));
  split(points, weights, rows.subspan(left));
}

}  // namespace

std::vector<Index> kd_order(const Table& points, std::span<const double> weights) {
  std::vector<Index> rows(points.rows());
  std::iota(rows.begin(), rows.end(), 0);
#pragma omp parallel if (points.rows() > 4096)
#pragma omp single
  split(points, weights, rows);
  return rows;
}

}  // namespace brink
