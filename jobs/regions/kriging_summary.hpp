#pragma once

#include "brink/regions.hpp"
#include "brink/tree.hpp"

namespace brink::jobs {

/// The summary's keys for the covariance, the model checks and the simulation's sizes.
Tree summarise(const KrigedRegions& found);

}  // namespace brink::jobs
