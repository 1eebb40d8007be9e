#pragma once

#include "brink/study.hpp"
#include "emulator/fields/field_emulator.hpp"
#include "study/ensemble.hpp"

namespace brink::study {

/// The members of one role that did not fail.
struct Sample {
  Table points;  ///< in ParameterSpace's coordinates
  std::vector<std::vector<double>> fields;
};

/// Moves the fields of one role out of the ensemble.
Sample take_sample(Ensemble& ensemble, bool validates);

Coverage coverage_of(Index held, Index runs);

/// Holds the regions and the emulator against runs that neither has seen.
Validation validate_regions(const Sample& fresh, const emulator::FieldEmulator& emulator,
                            const Regions& regions, const RegionSettings& settings, Blas& blas);

}  // namespace brink::study
