// A set of runs as training data, and the fields predicted from them.
#pragma once

#include "app/invocation.hpp"
#include "app/sites.hpp"
#include "brink/emulator.hpp"

namespace brink::app {

struct RunSet {
  std::string variable;
  Table parameters;
  std::vector<std::vector<double>> fields;
  Sites cells;
};

/// `{files: PATTERN, variable: NAME, parameters: [NAME, ...]}`
RunSet read_run_set(const io::Entry& entry);

/// A list of maps, each with a value for every one of these parameters.
Table read_parameter_values(const io::Entry& entry, const io::Words& names);

/// NAME_mean, NAME_sd, NAME_lower and NAME_upper.
io::Arrays prediction_arrays(const std::string& name, PredictedField values);

/// predictions.csv with every field, and predictions.vti with the first. Several also make a series.
void write_predicted_fields(Invocation& invocation, const std::string& variable, const Sites& cells,
                            const Table& parameters, const std::vector<PredictedField>& fields);

}  // namespace brink::app
