#pragma once

#include "study/field_emulator.hpp"

namespace brink::study {

Coverage coverage_of(Index held, Index runs);

/// Holds the regions and the emulator against runs that neither has seen.
Validation validate_regions(const Ensemble& fresh, const FieldEmulator& emulator, const Regions& regions,
                            const RegionSettings& settings, Blas& blas);

}  // namespace brink::study
