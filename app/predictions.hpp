// The files of predicted values, which `emulate` and `study` share.
#pragma once

#include "app/invocation.hpp"
#include "app/sites.hpp"
#include "brink/emulator.hpp"

namespace brink::app {

/// NAME_mean, NAME_sd, NAME_lower and NAME_upper.
io::Arrays prediction_arrays(const std::string& name, PredictedField values);

/// predictions.csv with every field, and predictions.vti with the first. Several also make a series.
void write_predicted_fields(Invocation& invocation, const std::string& variable, const Sites& cells,
                            const Table& parameters, const std::vector<PredictedField>& fields);

}  // namespace brink::app
