#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "brink/solver.hpp"
#include "io/config/job_reader.hpp"

namespace brink::jobs {

struct OutputSettings {
  bool vtk = true;
  bool hdf5 = true;
  std::vector<Quantity> fields;
  std::optional<double> every_time;
  std::optional<Index> every_steps;
  io::Words integral_names;
  std::vector<std::shared_ptr<const Integrand>> integrands;

  [[nodiscard]] bool is_series() const { return every_time || every_steps; }
};

OutputSettings read_output(io::JobReader& job, const Problem& problem, bool is_site);

}  // namespace brink::jobs
