#include "emulator/search/neighbour_tree.hpp"

#include <algorithm>

#include "platform/device/portable.hpp"
#include "platform/math/kd_order.hpp"

namespace brink::emulator {
namespace {

constexpr Index fan = TreeView::fan;

}  // namespace

NeighbourTree::NeighbourTree(const Table& inputs, std::span<const double> weights) {
  for (const Index row : kd_order(inputs, weights)) rows_.push_back(static_cast<int>(row));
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
