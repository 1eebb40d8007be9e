#pragma once

#include "solver/domain/solid_map.hpp"

namespace brink::solver {

/// A snapshot of an earlier release may hold NaN in a cell that has gas now, because a thin wall or a slot
/// took a whole cell there. Each such cell goes on from the nearest gas on its own side of the wall.
class StoredGaps {
 public:
  /// The density is the stored one, over the block.
  StoredGaps(const Subdomain& subdomain, const SolidMap& solids, const Field& density);

  /// `otherwise` gives the value for a cell of the grid that no stored gas leads to.
  void fill(Field& field, const std::function<double(const Index3&)>& otherwise) const;

 private:
  struct Gap {
    Index number;
    Index source;  ///< negative if it has none
  };

  std::vector<Gap> gaps_;  ///< each after its source
};

}  // namespace brink::solver
