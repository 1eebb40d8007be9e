// On a radial or axisymmetric grid, the last axis is the radius. A face's flux is the planar one, and counts
// by the face's area, so the totals over the cells' true volumes are kept to rounding.
#pragma once

#include "brink/field.hpp"
#include "platform/device/portable.hpp"

namespace brink::solver {

/// The cells at one radius.
struct Ring {
  double lower;   ///< the area of the inner face, over the volume
  double upper;   ///< the same of the outer face
  double volume;  ///< as a multiple of Grid::cell_volume()

  /// For radial momentum, `p` is the cell's pressure, which pushes outwards as its faces differ; a gas at
  /// rest then has a rate of exactly zero. For any other variable it is 0.
  template <class Real>
  [[nodiscard]] BRINK_PORTABLE Real inflow(Real lower_flux, Real upper_flux, Real p) const {
    return unfused_product(static_cast<Real>(lower), lower_flux - p) -
           unfused_product(static_cast<Real>(upper), upper_flux - p);
  }
};

}  // namespace brink::solver
