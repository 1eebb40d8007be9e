// What `regions` says about its model and its simulation.
#pragma once

#include "brink/regions.hpp"
#include "io/plot/report.hpp"

namespace brink::results {

/// "matern with variance 2, range 0.07, ..."
std::string in_words(const Covariance& covariance);
/// A few sentences on the check of that many observations.
std::string in_words(const Misplaced& misplaced, Index left_out);

void add_model_checks(io::Report& report, const KrigedRegions& found, const std::string& distance_unit);
void add_precision_map(io::Report& report, const KrigedRegions& found);

}  // namespace brink::results
