// A set of runs as training data.
#pragma once

#include "jobs/data/sites.hpp"

namespace brink::jobs {

struct RunSet {
  std::string variable;
  Table parameters;
  std::vector<std::vector<double>> fields;
  Sites cells;
};

/// `{files: PATTERN, variable: NAME, parameters: [NAME, ...]}`
RunSet read_run_set(const io::Entry& entry, const Attachments& attachments);

/// A list of maps, each with a value for every one of these parameters.
Table read_parameter_values(const io::Entry& entry, const io::Words& names);

}  // namespace brink::jobs
