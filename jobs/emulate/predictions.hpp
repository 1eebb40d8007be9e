// Predicted values, as the arrays that results and files hold.
#pragma once

#include <string>
#include <vector>

#include "brink/emulator.hpp"
#include "brink/results.hpp"
#include "jobs/data/sites.hpp"

namespace brink::jobs {

/// Some outputs at each site.
struct PredictedSites {
  Sites sites;
  Emulation emulation;  ///< whose designs name the rows of the training file

  /// NAME_mean, NAME_sd, NAME_lower and NAME_upper for each output, and then theta.
  [[nodiscard]] io::Arrays arrays() const;
  [[nodiscard]] Table designs() const;
  void add_to(JobResult& result) const;
};

/// A whole field at each row of parameter values. `emulate` and `study` share these.
struct PredictedFields {
  std::string variable;
  Grid grid;
  Table parameters;
  std::vector<PredictedField> fields;
  Table cells;  ///< their coordinates

  /// If not, they are the sites of a study.
  [[nodiscard]] bool fill_the_grid() const { return cells.rows() == grid.size(); }
  /// The mean, sd, lower and upper of one field.
  [[nodiscard]] io::Arrays arrays(Index row) const;
  /// The parameters and coordinates, and those four, for every cell of one field after another.
  [[nodiscard]] Table all_places() const;
  [[nodiscard]] io::Arrays all_arrays() const;
  void add_to(JobResult& result) const;
};

}  // namespace brink::jobs
