#pragma once

#include "brink/study.hpp"
#include "study/analyse/design.hpp"

namespace brink::study {

Coverage coverage_of(Index held, Index runs);

/// The emulator's largest error in each cell, on the fresh runs and on training runs that are left out, where
/// unlikely ones count for less. It was trained on compressed fields.
std::vector<double> worst_errors(const emulator::FieldEmulator& emulator, const Table& training_points,
                                 const Sample& fresh, const Compression& compression,
                                 const ParameterSpace& space, Blas& blas);

/// Holds the emulator against runs that it has not seen.
Validation validate_emulator(const Sample& fresh, const emulator::FieldEmulator& emulator,
                             const RegionSettings& settings);

/// Sets how often the regions hold in such runs. Each comes as it passes the limit least, and most.
void validate_regions(const Sample& least, const Sample& most, const Regions& regions,
                      const RegionSettings& settings, Validation& validation);

}  // namespace brink::study
