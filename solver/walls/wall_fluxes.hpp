// A solid cell holds NaN in every copy of the state. So a stage needs no mask: the cell stays NaN, and so is
// the flux of each face whose stencil reaches it. Where such a face has gas beside it, the stage takes the
// flux from here.
#pragma once

#include <cstdint>

#include "solver/layout.hpp"

namespace brink::solver {

struct WallFluxes {
  const std::uint16_t* owners = nullptr;  ///< of each place: 0 for gas; null if nothing is solid
  /// An array like a variable's for each axis. It counts from 1, at the place above each face that has a flux
  /// here.
  const int* numbers = nullptr;
  double* fluxes = nullptr;  ///< an array for each variable, in the faces' frame
  Index count = 0;

  [[nodiscard]] BRINK_PORTABLE bool any() const { return owners != nullptr; }
  [[nodiscard]] BRINK_PORTABLE bool is_solid(Index place) const { return any() && owners[place] != 0; }
  [[nodiscard]] BRINK_PORTABLE double& flux(int slot, Index number) const {
    return fluxes[slot * count + number - 1];
  }
};

}  // namespace brink::solver
