#include "emulator/neighbour_tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "platform/portable.hpp"

namespace brink::emulator {
namespace {

constexpr Index fan = TreeView::fan;

Index widest_input(const Table& inputs, std::span<const double> weights, std::span<const int> rows) {
  const Index step = divide_up<Index>(std::ssize(rows), 256);
  Index widest = 0;
  double largest_width = 0;
  for (Index d = 0; d < inputs.columns(); ++d) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (Index i = 0; i < std::ssize(rows); i += step) {
      lowest = std::min(lowest, inputs.at(rows[i], d));
      highest = std::max(highest, inputs.at(rows[i], d));
    }
    if (const double width = (highest - lowest) * weights[d]; width > largest_width) {
      largest_width = width;
      widest = d;
    }
  }
  return widest;
}

/// Splits at powers of two, so that each aligned run of 32, 32² ... rows is a subtree.
// NOLINTNEXTLINE(misc-no-recursion)
void split(const Table& inputs, std::span<const double> weights, std::span<int> rows) {
  if (std::ssize(rows) <= fan) return;
  const Index d = widest_input(inputs, weights, rows);
  const auto left = static_cast<Index>(std::bit_floor(rows.size() - 1));
  std::ranges::nth_element(rows, rows.begin() + left, {},
                           [&](int row) { return std::tuple(inputs.at(row, d), row); });
#pragma omp task shared(inputs) if (left >= 2048)
  split(inputs, weights, rows.first(left));
  split(inputs, weights, rows.subspan(left));
}

}  // namespace

NeighbourTree::NeighbourTree(const Table& inputs, std::span<const double> weights) : rows_(inputs.rows()) {
  std::iota(rows_.begin(), rows_.end(), 0);
#pragma omp parallel if (inputs.rows() > 4096)
#pragma omp single
  split(inputs, weights, rows_);

  const Index dimensions = inputs.columns();
  shape_.level_size[0] = static_cast<int>(inputs.rows());
  groups_.resize(round_up(inputs.rows(), fan) * dimensions);
  for (Index i = 0; i < inputs.rows(); ++i) {
    for (Index d = 0; d < dimensions; ++d)
      groups_[(i / fan * dimensions + d) * fan + i % fan] = inputs.at(rows_[i], d);
  }
  while (shape_.level_size[shape_.top] > fan) add_level_of_boxes(dimensions);
}

void NeighbourTree::add_level_of_boxes(Index dimensions) {
  const Index children = shape_.level_size[shape_.top];
  const Index children_start = shape_.level_start[shape_.top];
  const Index bounds = shape_.top == 0 ? 1 : 2;  // a row is its own lower and upper bound
  const Index boxes = divide_up(children, fan);
  const Index start = std::ssize(groups_);
  groups_.resize(start + round_up(boxes, fan) * dimensions * 2);
  for (Index box = 0; box < boxes; ++box) {
    const Index count = std::min(fan, children - box * fan);
    for (Index d = 0; d < dimensions; ++d) {
      const double* const lower = &groups_[children_start + (box * dimensions + d) * bounds * fan];
      const double* const upper = lower + (bounds - 1) * fan;
      double* const target = &groups_[start + (box / fan * dimensions + d) * 2 * fan + box % fan];
      target[0] = *std::min_element(lower, lower + count);
      target[fan] = *std::max_element(upper, upper + count);
    }
  }
  ++shape_.top;
  shape_.level_start[shape_.top] = start;
  shape_.level_size[shape_.top] = static_cast<int>(boxes);
}

TreeView NeighbourTree::view(const double* groups, const int* rows) const {
  TreeView result = shape_;
  result.groups = groups;
  result.rows = rows;
  return result;
}

}  // namespace brink::emulator
