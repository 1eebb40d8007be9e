#pragma once

#include <string>

#include "study/analyse/tested_scalar.hpp"

namespace brink::study {

struct Attribution {
  std::vector<Sensitivity> indices;  ///< of each group of inputs; all 0 if there is a note
  std::string note;                  ///< why they are withheld, as the rest of a sentence about the scalar
  bool is_unrelated = false;         ///< whether that is because the inputs explain nothing
};

/// Sobol's indices of a scalar, from its emulator. The coarse values are as in MemberValues.
Attribution attribute(const TestedScalar& scalar, std::span<const double> coarse, const Ensemble& ensemble,
                      const ParameterSpace& space, const StudySettings& settings, const Execution& execution);

}  // namespace brink::study
