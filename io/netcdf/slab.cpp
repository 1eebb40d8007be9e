#include "io/netcdf/slab.hpp"

#include <algorithm>
#include <numeric>

#include "io/netcdf/packing.hpp"
#include "platform/device/devices.hpp"

namespace brink::io::netcdf {
namespace {

struct Stretch {
  Index first = 0;
  Index count = 0;
};

/// One that spans the positions, or two if there is a gap, as in a window across the ends of a longitude.
std::vector<Stretch> stretches_over(std::vector<Index> positions) {
  std::ranges::sort(positions);
  std::size_t gap = 0;
  Index widest = 1;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    if (positions[i] - positions[i - 1] <= widest) continue;
    widest = positions[i] - positions[i - 1];
    gap = i;
  }
  const auto between = [&](std::size_t first, std::size_t last) {
    return Stretch{.first = positions[first], .count = positions[last] - positions[first] + 1};
  };
  if (gap == 0) return {between(0, positions.size() - 1)};
  return {between(0, gap - 1), between(gap, positions.size() - 1)};
}

/// Reads a variable box by box, and puts each value where the slab wants it.
class SlabReader {
 public:
  SlabReader(const Slab& slab, const Variable& variable, std::span<const int> along)
      : slab_(&slab), variable_(&variable), along_(along), start_(along.size()), count_(along.size()) {
    double size = 1;
    for (const int d : slab.order) size *= static_cast<double>(slab.positions[d].size());
    require_memory(Device::cpu, 2 * size * sizeof(double), "reading " + variable.origin,
                   "cut the variable with window, index or select");
    values_.resize(static_cast<std::size_t>(size));
  }

  std::vector<double> read() {
    choose_box(0);
    Packing(*variable_).unpack(values_);
    return std::move(values_);
  }

 private:
  void choose_box(std::size_t k) {
    if (k == along_.size()) {
      place(variable_->read(start_, count_), std::ssize(slab_->order) - 1, 0, 0);
      return;
    }
    for (const Stretch& stretch : stretches_over(slab_->positions[along_[k]])) {
      start_[k] = stretch.first;
      count_[k] = stretch.count;
      choose_box(k + 1);
    }
  }

  /// Walks the slab's dimensions from that level down to the fastest.
  void place(const std::vector<double>& box, Index level, std::size_t from, std::size_t to) {
    if (level < 0) {
      values_[to] = box[from];
      return;
    }
    const std::vector<Index>& positions = slab_->positions[slab_->order[level]];
    const auto k = std::ranges::find(along_, slab_->order[level]) - along_.begin();
    const bool varies = k < std::ssize(along_);
    const std::size_t stride =
        varies ? std::reduce(count_.begin() + k + 1, count_.end(), std::size_t{1}, std::multiplies()) : 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const std::size_t step = varies ? positions[i] - start_[k] : 0;  // huge if it lies before the box
      if (!varies || step < count_[k]) place(box, level - 1, from + step * stride, to * positions.size() + i);
    }
  }

  const Slab* slab_;
  const Variable* variable_;
  std::span<const int> along_;
  std::vector<std::size_t> start_;
  std::vector<std::size_t> count_;
  std::vector<double> values_;
};

}  // namespace

std::vector<double> Slab::read(const Variable& variable, std::span<const int> along) const {
  return SlabReader(*this, variable, along).read();
}

std::vector<Index> all_positions(std::size_t length) {
  std::vector<Index> positions(length);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

}  // namespace brink::io::netcdf
