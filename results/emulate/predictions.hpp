#pragma once

#include "jobs/emulate/predictions.hpp"
#include "results/destination.hpp"

namespace brink::results {

/// predictions.csv with every field, and predictions.vti with the first. Several also make a series.
void write_predicted_fields(const jobs::PredictedFields& predicted, Destination& to);

}  // namespace brink::results
