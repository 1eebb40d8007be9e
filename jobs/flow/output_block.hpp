#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "brink/solver/problem.hpp"
#include "io/config/job_reader.hpp"
#include "jobs/flow/units.hpp"

namespace brink::jobs {

struct ContourSettings {
  bool are_asked_for = false;
  std::string quantity = "peak_overpressure";  ///< a load or a harm
  std::vector<double> levels;                  ///< rising; none, for round ones
  std::optional<double> height;                ///< above the ground
};

struct PanelSettings {
  io::Words owners;  ///< solids or buildings; none, for no panels
  double size = 1;
};

struct OutputSettings {
  bool vtk = true;
  bool hdf5 = true;
  std::vector<Quantity> fields;
  std::optional<double> every_time;
  std::optional<Index> every_steps;
  io::Words integral_names;
  std::vector<std::shared_ptr<const Integrand>> integrands;
  ContourSettings contours;
  PanelSettings panels;
  std::string pressure_unit = Display{}.pressure;

  [[nodiscard]] bool is_series() const { return every_time || every_steps; }
};

struct Case;

/// The case needs its problem, its solids and its harms.
OutputSettings read_output(io::JobReader& job, const Case& site);

}  // namespace brink::jobs
