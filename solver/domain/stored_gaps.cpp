#include "solver/domain/stored_gaps.hpp"

#include <cmath>
#include <set>

namespace brink::solver {

StoredGaps::StoredGaps(const Subdomain& subdomain, const SolidMap& solids, const Field& density) {
  const Block& block = density.block;
  std::set<Index> empty;
  for (const GasVolume* const volume : solids.volumes()) {
    if (std::isnan(density.values[block.number(volume->cell)])) empty.insert(block.number(volume->cell));
  }
  std::vector<char> is_filled(empty.empty() ? 0 : block.size());
  for (std::size_t done = 0; !empty.empty(); done = gaps_.size()) {
    for (const Index number : empty) {
      const Index3 cell = block.cell(number);
      for (int side = 0; side < subdomain.layout.sides(); ++side) {
        const Index3 next = moved(cell, side / 2, outward(side));
        if (!block.contains(next) || solids.kind(subdomain.in_block(cell)).is_walled(side)) continue;
        if (is_filled[block.number(next)] == 0 && std::isnan(density.values[block.number(next)])) continue;
        gaps_.push_back({number, block.number(next)});
        break;
      }
    }
    if (gaps_.size() == done) break;
    for (const Gap& gap : std::span(gaps_).subspan(done)) {
      is_filled[gap.number] = 1;
      empty.erase(gap.number);
    }
  }
  for (const Index number : empty) gaps_.push_back({number, -1});
}

void StoredGaps::fill(Field& field, const std::function<double(const Index3&)>& otherwise) const {
  for (const Gap& gap : gaps_)
    field.values[gap.number] =
        gap.source >= 0 ? field.values[gap.source] : otherwise(field.block.cell(gap.number));
}

}  // namespace brink::solver
