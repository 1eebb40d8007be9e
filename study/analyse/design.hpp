#pragma once

#include "emulator/fields/field_emulator.hpp"
#include "study/analyse/compression.hpp"

namespace brink::study {

/// The members of one role that did not fail.
struct Sample {
  Table points;  ///< in ParameterSpace's coordinates
  std::vector<std::vector<double>> fields;
};

/// Moves the fields of one role out of the ensemble.
Sample take_sample(Ensemble& ensemble, bool validates);

/// What an emulator is trained on: the design's fields on the case's grid. If some members are coarse, it has
/// all members' coarser fields at the same sites, and the fine ones as their pairs.
struct Design {
  Sample runs;
  emulator::FieldEmulator::Pairs pairs;
  std::vector<Index> coarse_members;  ///< of the runs, if they are coarse

  /// With the coarse runs alone, if there are such. Throws NumericalError if too few of them have a pair.
  static Design of(std::span<const Ensemble> levels, const Compression& compression,
                   const ParameterSpace& space);

  [[nodiscard]] bool is_mixed() const { return !coarse_members.empty(); }
  /// Moves in the fields that the design's members have on the case's grid, in place of any others.
  void take_fine_fields(Ensemble& own);
  void compress(const Compression& compression);
  [[nodiscard]] emulator::FieldEmulator emulator(const ParameterSpace& space, Blas& blas,
                                                 const emulator::FieldEmulator::Doubt& doubt = {}) const;
};

}  // namespace brink::study
