// Sums and ranges over a state, found where it lives, so that a run without output never copies it.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "brink/solver/simulation.hpp"
#include "platform/device/queue.hpp"
#include "solver/physics/radial_cells.hpp"
#include "solver/state/wall_view.hpp"

namespace brink::solver {

/// It keeps what rounding takes from each addition (Knuth's two-sum), so the order of the terms hardly
/// matters.
struct CompensatedSum {
  double rounded = 0;
  double lost = 0;

  BRINK_PORTABLE void add(const CompensatedSum& other) {
    const double sum = rounded + other.rounded;
    const double share = sum - rounded;
    lost += other.lost + ((rounded - (sum - share)) + (other.rounded - share));
    rounded = sum;
  }
  [[nodiscard]] double value() const { return rounded + lost; }
};

/// Each entry's sum, with all but surely the same bits on any number of ranks. Collective.
std::vector<double> sum_over_ranks(std::span<const CompensatedSum> own, const Communicator& ranks);

/// Of a cell's gas, as a multiple of Grid::cell_volume().
BRINK_PORTABLE double relative_volume(const Layout& layout, const Ring* rings, const WallView& walls,
                                      const Index3& cell) {
  return walls.volume(layout.place(cell),
                      rings != nullptr ? rings[along(cell, layout.dimensions - 1)].volume : 1);
}

BRINK_PORTABLE void widen(Range& range, const Range& other) {
  range = {smaller(range.least, other.least), larger(range.most, other.most)};
}

struct Survey {
  CompensatedSum mass;  ///< in units of Grid::cell_volume()
  CompensatedSum energy;
  Ranges ranges;

  BRINK_PORTABLE void merge(const Survey& other) {
    mass.add(other.mass);
    energy.add(other.energy);
    widen(ranges.rho, other.ranges.rho);
    widen(ranges.p, other.ranges.p);
    widen(ranges.speed, other.ranges.speed);
  }
};

/// A loop body that surveys each row.
template <class Eq>
struct SurveyRows {
  using Value = Survey;

  Layout layout;
  const Ring* rings;
  WallView walls;
  Numbers state;
  Eq equations;
  Survey* rows;

  [[nodiscard]] BRINK_PORTABLE Survey term(Index x, Index row) const {
    const Index3 cell = layout.cell_in_row(x, row);
    const auto q = layout.load<Eq>(state, layout.place(cell));
    if (std::isnan(q[Eq::mass])) return {};
    const double volume = relative_volume(layout, rings, walls, cell);
    const auto w = equations.primitive(q);
    const double speed = std::sqrt(w.speed_squared());
    return {.mass = {unfused_product(volume, double{q[Eq::mass]})},
            .energy = {unfused_product(volume, double{q[Eq::energy]})},
            .ranges = {{w.rho, w.rho}, {w.p, w.p}, {speed, speed}}};
  }
  BRINK_PORTABLE static Survey combine(Survey a, const Survey& b) {
    a.merge(b);
    return a;
  }
  BRINK_PORTABLE void store(Index row, const Survey& survey) const { rows[row] = survey; }
};

/// Of this rank's block.
Survey survey_of(const Layout& layout, const Ring* rings, const WallView& walls, Numbers state,
                 const Medium& medium, Queue& queue);

}  // namespace brink::solver
