// A set of runs as training data.
#pragma once

#include "brink/communicator.hpp"
#include "jobs/data/sites.hpp"

namespace brink::jobs {

struct RunSet {
  std::string variable;
  Table parameters;
  std::vector<std::vector<double>> fields;
  Sites cells;
};

/// `{files: PATTERN, variable: NAME, parameters: [NAME, ...]}`. Only the root gets the fields; other ranks
/// read just the first, for its cells.
RunSet read_run_set(const io::Entry& entry, const Attachments& attachments, const Communicator& ranks,
                    const Warn& warn);

/// A list of maps, each with a value for every one of these parameters.
Table read_parameter_values(const io::Entry& entry, const io::Words& names);

}  // namespace brink::jobs
