#pragma once

#include "study/ensemble.hpp"

namespace brink::study {

/// Emulates the design's members, finds the regions and sensitivities, and validates them on the others.
/// Every rank needs the whole ensemble. Throws NumericalError if too few members are left. Collective.
StudyResult analyse(Ensemble ensemble, const StudySettings& settings, const Execution& execution,
                    const std::optional<CoarserEnsembles>& coarser = {});

}  // namespace brink::study
