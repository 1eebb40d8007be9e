// What `regions` says about its model and its simulation.
#pragma once

#include "app/invocation.hpp"
#include "brink/regions.hpp"

namespace brink::app {

io::Json to_json(const Covariance& covariance);
/// The covariance, the model checks, and the simulation's sizes.
io::Json summarise(const KrigedRegions& found);
/// "matern with variance 2, range 0.07, ..."
std::string describe(const Covariance& covariance);

void add_model_checks(io::Report& report, const KrigedRegions& found, const std::string& distance_unit);
void add_precision_map(io::Report& report, const KrigedRegions& found);

}  // namespace brink::app
