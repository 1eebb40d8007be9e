#include "io/grid/raster.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace brink::io {
namespace {

Block shape_of(const Raster& raster) {
  Block block;
  for (std::size_t d = 0; d < raster.axes.size(); ++d) block.cells[d] = std::ssize(raster.axes[d]);
  return block;
}

}  // namespace

Raster Raster::of(Field field, const Window& window) {
  std::vector<StoredAxis> centres = axes_of(field.grid);
  field.block = field.grid.whole();
  if (window.is_bounded()) return of(field, window.crop(centres, false));
  Raster raster{.grid = field.grid, .values = std::move(field.values)};
  for (StoredAxis& axis : centres) raster.axes.push_back(std::move(axis.coordinates));
  return raster;
}

Raster Raster::of(const Field& field, Crop crop) {
  Raster raster{.axes = std::move(crop.axes), .grid = crop.grid};
  for (const Index k : crop.positions[2]) {
    for (const Index j : crop.positions[1]) {
      for (const Index i : crop.positions[0])
        raster.values.push_back(field.values[field.block.number({i, j, k})]);
    }
  }
  return raster;
}

Table Raster::places() const {
  if (axes.empty()) return scattered;
  Table table{.names = {axis_names.begin(), axis_names.begin() + std::ssize(axes)}};
  const Block shape = shape_of(*this);
  for (Index n = 0; n < shape.size(); ++n) {
    const Index3 cell = shape.cell(n);
    for (std::size_t d = 0; d < axes.size(); ++d) table.values.push_back(axes[d][cell[d]]);
  }
  return table;
}

std::optional<Index> Raster::cell_at(std::span<const double> point) const {
  if (axes.empty()) return std::nullopt;
  Index3 cell{};
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const std::vector<double>& axis = axes[d];
    const double margin = (grid ? grid->spacing(static_cast<int>(d)) : mean_step(axis)) / 2;
    const double coordinate = in_degrees && d == 0 ? turned(point[d], axis.front() - margin) : point[d];
    if (coordinate < axis.front() - margin || coordinate > axis.back() + margin) return std::nullopt;
    Index i = std::ranges::lower_bound(axis, coordinate) - axis.begin();
    if (i == std::ssize(axis) || (i > 0 && coordinate - axis[i - 1] < axis[i] - coordinate)) --i;
    cell[d] = i;
  }
  return shape_of(*this).number(cell);
}

bool Raster::is_masked_at(std::span<const double> point) const {
  const std::optional<Index> cell = cell_at(point);
  return cell && !std::isfinite(values[*cell]);
}

}  // namespace brink::io
