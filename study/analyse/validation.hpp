#pragma once

#include "brink/study.hpp"
#include "emulator/fields/field_emulator.hpp"
#include "study/analyse/compression.hpp"
#include "study/inputs/parameter_space.hpp"

namespace brink::study {

/// The members of one role that did not fail.
struct Sample {
  Table points;  ///< in ParameterSpace's coordinates
  std::vector<std::vector<double>> fields;
};

/// Moves the fields of one role out of the ensemble.
Sample take_sample(Ensemble& ensemble, bool validates);

Coverage coverage_of(Index held, Index runs);

/// The emulator's largest error in each cell, on the fresh runs and on training runs that are left out, where
/// unlikely ones count for less. It was trained on compressed fields.
std::vector<double> worst_errors(const emulator::FieldEmulator& emulator, const Table& training_points,
                                 const Sample& fresh, const Compression& compression,
                                 const ParameterSpace& space, Blas& blas);

/// Holds the regions and the emulator against runs that neither has seen.
Validation validate_regions(const Sample& fresh, const emulator::FieldEmulator& emulator,
                            const Regions& regions, const RegionSettings& settings);

}  // namespace brink::study
