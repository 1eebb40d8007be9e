#pragma once

#include <functional>
#include <span>
#include <vector>

namespace brink {

/// A variable of a search, on a scale where a step of 1 is a large one.
struct BoundedVariable {
  double start = 0;
  double lower = 0;
  double upper = 0;
};

/// The best point that BOBYQA finds before its steps are shorter than `tolerance`. A value that is not finite
/// counts as very bad.
std::vector<double> minimise(const std::function<double(std::span<const double>)>& objective,
                             std::span<const BoundedVariable> unknowns, double tolerance);

}  // namespace brink
