#pragma once

#include <vector>

namespace brink::uq {

/// The coefficients of a MaternTable. Only the pieces that reach between the two values of s are valid.
std::vector<double> matern_series(double smoothness, double least, double greatest);

}  // namespace brink::uq
