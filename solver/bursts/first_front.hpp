// What a burst has done by the time that it comes onto the grid, and what its front will do in the next few
// cells. The grid sees too little of a rise there to recover its peak, so that is taken from the burst alone.
#pragma once

#include <vector>

#include "solver/bursts/radial_run.hpp"
#include "solver/loads/load.hpp"

namespace brink::solver {

/// The overpressure on a wall that a plane shock meets head on, from the overpressure and the ρu² behind the
/// shock.
double reflected(double overpressure, double impact, double gamma);

class FirstFront {
 public:
  /// All three must outlive this.
  FirstFront(const Problem& problem, const Surroundings& around, const RadialRun& run);

  /// Nothing farther from the centre is given anything.
  [[nodiscard]] double reach() const { return reach_; }

  /// Gives a place in that cell its memories. A cell's own stand for those of its walls too.
  void give(const MemoryArrays<>& arrays, Index place, const Point& point, const Index3& cell,
            bool is_cell) const;

 private:
  struct Wall {
    Point normal;  ///< into it
    double distance;
  };

  [[nodiscard]] std::vector<Wall> walls_near(const Point& point, const Index3& cell) const;
  /// The factor by which the walls beside a place raise the front's peak there.
  [[nodiscard]] double reflection(const Point& point, const Index3& cell, bool is_cell) const;

  const Problem* problem_;
  const Surroundings* around_;
  const RadialRun* run_;
  RadialRun ahead_;
  double reach_;
  std::vector<Solid> solids_;  ///< within reach
  std::shared_ptr<const CutCells> cut_;
};

}  // namespace brink::solver
