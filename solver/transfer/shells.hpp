// Carries values along a radius onto cells that do not follow it.
#pragma once

#include <array>
#include <vector>

#include "brink/solver/problem.hpp"

namespace brink::solver {

struct Shell {
  double inner;
  double outer;
};

/// The shell whose points spread along the radius as those of a box do, whose centre is that far away.
Shell shell_like_box(const Point& away, const Point& widths, int dimensions);

/// Some variables on a grid from radius 0, as shells of any thickness hold them. They are even within a cell
/// and 0 beyond the grid. Running sums make a thick shell as cheap as a thin one.
class Shells {
 public:
  static constexpr int count = 4;
  using Values = std::array<double, count>;
  using Profiles = std::array<std::vector<double>, count>;

  Shells(const Grid& grid, Geometry geometry, Profiles values);

  [[nodiscard]] Values mean_between(double inner, double outer) const;

 private:
  [[nodiscard]] double within(int variable, double radius) const;

  Grid grid_;
  Geometry geometry_;
  Profiles values_;
  Profiles within_;  ///< each face
};

}  // namespace brink::solver
