// How far a field may lie from the one to which finer grids converge. At a captured shock the error falls
// only as the cells do, and the pointwise difference between two grids passes through zero beside it. So the
// band takes the largest difference of either sign within two cells, and five times that in its own
// direction.
#pragma once

#include <vector>

#include "study/ensemble.hpp"

namespace brink::study {

/// A field's excess over a coarser grid's, from the least to the most that it may be. These are NaN in
/// solids, and differ only where the coarser grid has no gas near.
struct Excess {
  std::vector<double> most;
  std::vector<double> negated_least;
};

/// Of two fields at the same sites. Where the coarse one has no value, the excess has either sign, and is as
/// large as `at_least` and as nearly all of the others.
Excess excess_over(std::span<const double> field, std::vector<double> coarse, double at_least = 0);

/// How far a band reaches in one direction, given the differences in that one and in the other.
inline double reach_of(double along, double against) {
  return 5 * along + against;
}

struct Band {
  std::vector<double> lower;
  std::vector<double> upper;
};

/// No difference is carried through a solid.
Band band_around(const SiteLinks& links, std::span<const double> field, Excess excess);

/// It leaves NaN as it is.
void widen(Band& band, std::span<const double> to_hold);

/// From the sizes of the differences between three levels, summed near the chosen sites of the first and the
/// members that have all three. NaN if there are none, or the grids agree to rounding.
double observed_order(std::span<const Ensemble> levels, const SiteLinks& links,
                      const std::vector<bool>& chosen);

}  // namespace brink::study
