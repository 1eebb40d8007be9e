// How far a field may lie from the one to which finer grids converge. At a captured shock the error falls
// only as the cells do, and the pointwise difference between two grids passes through zero beside it. So the
// band takes the largest difference of either sign within two cells, and five times that in its own
// direction.
#pragma once

#include <vector>

#include "study/ensemble.hpp"

namespace brink::study {

/// A field less the same one on a coarser grid, which is interpolated linearly. It is NaN in solid cells, and
/// 0 where the coarser grid has no gas near.
std::vector<double> excess_over(const Grid& grid, std::span<const double> field, const Grid& coarse_grid,
                                std::span<const double> coarse);

/// How far a band reaches in one direction, given the differences in that one and in the other.
inline double reach_of(double along, double against) {
  return 5 * along + against;
}

struct Band {
  std::vector<double> lower;
  std::vector<double> upper;
};

/// No difference is carried through a solid.
Band band_around(const Grid& grid, std::span<const double> field, std::vector<double> excess);

/// It leaves NaN as it is.
void widen(Band& band, std::span<const double> to_hold);

/// From the sizes of the differences between three grids, summed near the chosen cells of the finest and the
/// members that have all three. NaN if there are none, or the grids agree to rounding.
double observed_order(const Ensemble& fine, const CoarserEnsembles& coarser, const std::vector<bool>& chosen);

}  // namespace brink::study
