#pragma once

#include "emulator/field_emulator.hpp"
#include "study/ensemble.hpp"

namespace brink::study {

Coverage coverage_of(Index held, Index runs);

/// Holds the regions and the emulator against runs that neither has seen.
Validation validate_regions(const Ensemble& fresh, const emulator::FieldEmulator& emulator,
                            const Regions& regions, const RegionSettings& settings, Blas& blas);

}  // namespace brink::study
