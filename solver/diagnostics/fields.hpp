#pragma once

#include "solver/loads/memories.hpp"

namespace brink::solver {

inline bool is_derivative(Quantity quantity) {
  return quantity == Quantity::vorticity || quantity == Quantity::schlieren;
}

/// Reads fields off a state and its memories, in some layers along z of this rank's block.
struct FieldReader {
  const Domain* domain;
  const Memories* memories;
  Numbers state;
  Index step;
  Block block;

  /// Throws InputError for an unknown quantity, or one that was not remembered. A derivative reads the halos
  /// that lie within the grid, or wrap around it.
  [[nodiscard]] Field field(Quantity quantity) const;
  /// An array without its halo.
  [[nodiscard]] Field interior(Numbers array) const;
};

}  // namespace brink::solver
