#include "brink/field.hpp"

#include <algorithm>

#include "platform/device/host_memory.hpp"

namespace brink {

Block Block::part(const Index3& position, const Index3& parts) const {
  Block result;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cut = [&](Index n) { return offset[axis] + n * cells[axis] / parts[axis]; };
    result.offset[axis] = cut(position[axis]);
    result.cells[axis] = cut(position[axis] + 1) - result.offset[axis];
  }
  return result;
}

Block Block::overlap(const Block& other) const {
  Block shared;
  for (int axis = 0; axis < 3; ++axis) {
    const Index end = std::min(offset[axis] + cells[axis], other.offset[axis] + other.cells[axis]);
    shared.offset[axis] = std::max(offset[axis], other.offset[axis]);
    shared.cells[axis] = std::max<Index>(0, end - shared.offset[axis]);
  }
  return shared;
}

double Grid::smallest_spacing() const {
  double smallest = spacing(0);
  for (int axis = 1; axis < dimensions; ++axis) smallest = std::min(smallest, spacing(axis));
  return smallest;
}

double Grid::cell_volume() const {
  double volume = 1;
  for (int axis = 0; axis < dimensions; ++axis) volume *= spacing(axis);
  return volume;
}

Point Grid::centre(const Index3& cell) const {
  Point point{};
  for (int axis = 0; axis < dimensions; ++axis) {
    point[axis] = lower[axis] + (static_cast<double>(cell[axis]) + 0.5) * spacing(axis);
  }
  return point;
}

Table Grid::centres() const {
  Table table = Table::zeros({axis_names.begin(), axis_names.begin() + dimensions}, size());
  for (Index n = 0; n < size(); ++n)
    std::copy_n(centre(whole().cell(n)).begin(), dimensions, &table.at(n, 0));
  return table;
}

Field Field::zeros(const Grid& grid, const Block& block) {
  return {grid, block, many_zeros(block.size())};
}

}  // namespace brink
