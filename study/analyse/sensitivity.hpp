#pragma once

#include <string>

#include "study/analyse/tested_scalar.hpp"

namespace brink::study {

struct Attribution {
  std::vector<Sensitivity> indices;  ///< of each group of inputs; all 0 if there is a note
  std::string note;                  ///< why they are withheld, as the rest of a sentence about the scalar
  bool is_unrelated = false;         ///< whether that is because the inputs explain nothing
};

/// Sobol's indices of a scalar, from its emulator, by the estimators of Saltelli and others (2010) and of
/// Jansen (1999). Their errors take in the sampling's, what the emulator misses, and how they differ on the
/// coarser grid.
Attribution attribute(const TestedScalar& scalar, std::span<const double> coarse, const Ensemble& ensemble,
                      const ParameterSpace& space, const StudySettings& settings, const Execution& execution);

/// The size of the set that passes the limit in each member, which is NaN if that failed. A cell whose values
/// differ only by rounding does not count.
std::vector<double> passing_areas(const Ensemble& ensemble, const RegionSettings& limit);

}  // namespace brink::study
