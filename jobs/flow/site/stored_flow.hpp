#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "brink/solver/problem.hpp"
#include "io/files.hpp"
#include "jobs/flow/stored_case.hpp"
#include "solver/physics/ideal_gas.hpp"
#include "solver/transfer/box_means.hpp"

namespace brink::jobs {

/// The state in a snapshot, as a function of place in its own grid.
class StoredFlow {
 public:
  using State = solver::Conserved<3>;

  /// Throws InputError unless the file is a whole snapshot.
  explicit StoredFlow(const io::Path& path);

  Grid grid;
  Geometry geometry = Geometry::cartesian;
  double gamma = 0;
  double time = 0;
  FlowSettings settings;  ///< of its case, if the file has them

  using Mean = solver::BoxMean<State>;
  using IsHidden = std::function<bool(const Point&)>;
  /// Over a box, of which only the grid's axes count. Each cell is taken to vary linearly, with no new
  /// extreme. One whose centre `is_hidden` counts as solid.
  [[nodiscard]] Mean mean_over(const Point& lower, const Point& upper, const IsHidden& is_hidden = {}) const;

  /// What tells the cells that its waves have reached from those of the gas around.
  struct Disturbance {
    solver::Primitive<3> still;
    double least_pressure = 0;
    double least_speed = 0;
    Point lower{HUGE_VAL, HUGE_VAL, HUGE_VAL};  ///< of a box around those cells
    Point upper{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

    [[nodiscard]] double pressure_in(const solver::Primitive<3>& gas) const {
      return std::abs(gas.p - still.p);
    }
    [[nodiscard]] double speed_in(const solver::Primitive<3>& gas) const;
    [[nodiscard]] bool holds(const solver::Primitive<3>& gas) const {
      return pressure_in(gas) > least_pressure && speed_in(gas) >= least_speed;
    }
  };
  /// Without a state for the gas around, that of its last cell serves.
  [[nodiscard]] Disturbance disturbance(const std::optional<solver::Primitive<3>>& still) const;

 private:
  [[nodiscard]] State state_in(const Index3& cell, const Point& offset) const;

  std::array<std::vector<double>, 5> values_;  ///< A momentum that the grid lacks is empty.
};

}  // namespace brink::jobs
