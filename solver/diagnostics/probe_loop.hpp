#pragma once

#include "solver/state/states.hpp"

namespace brink::solver {

/// A loop body that copies the watched cells into a record, with the time before them. A row is a cell, and a
/// column is a variable.
struct RecordCells {
  States states;
  const Index* places;  ///< negative for another rank's cell
  double* records;
  Index record_size;
  bool of_new_state;  ///< the one that the stages have just made, or else the present one

  BRINK_PORTABLE void operator()(Index cell, Index variable) const {
    const Clock& clock = *states.clock;
    if (of_new_state && !clock.running) return;
    double* const record = records + (clock.step - clock.batch_start) * record_size;
    if (cell == 0 && variable == 0) record[0] = of_new_state ? clock.next_time : clock.time;
    const Numbers state = states.after(clock.step + (of_new_state ? 1 : 0));
    record[1 + cell * states.layout.variables() + variable] =
        places[cell] < 0 ? 0 : state[variable * states.layout.size + places[cell]];
  }
};

}  // namespace brink::solver
