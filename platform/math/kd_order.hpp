#pragma once

#include <span>
#include <vector>

#include "brink/table.hpp"

namespace brink {

/// The rows in the order of a k-d tree that splits at powers of two, so that each aligned run of 32, 64, 128
/// ... rows is a compact box. Each column counts times its weight.
std::vector<Index> kd_order(const Table& points, std::span<const double> weights);

}  // namespace brink
