// On cells too coarse for a burst's pulse, all pulses look alike, and a cell's history cannot tell what it
// has lost. So the burst is followed alone, on fine cells and on cells as wide as the case's, and the two are
// compared.
#pragma once

#include <vector>

#include "solver/bursts/burst_start.hpp"
#include "solver/loads/recovery.hpp"

namespace brink::solver {

class Clipping {
 public:
  /// `start` is of the problem's bursts. Without it, they are followed here if that is needed.
  Clipping(const Problem& problem, const BurstStart* start, const Execution& execution);

  /// Its losses are this object's.
  [[nodiscard]] Recovery recovery() const;

 private:
  void compare(const Problem& problem, RadialRun fine, RadialRun coarse, double length, double way);

  Recovery recovery_;
  std::vector<Loss> losses_;
};

}  // namespace brink::solver
