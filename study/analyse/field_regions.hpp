#pragma once

#include "brink/study.hpp"
#include "emulator/fields/field_emulator.hpp"
#include "study/estimate.hpp"

namespace brink::study {

struct FieldRegions {
  Regions regions;
  /// Each cell's, between those that it would have if all of its values were moved by its margin.
  std::vector<Estimate> chances;
};

/// A cell passes the limit when its signed departure from the emulator's centre reaches its cutoff.
std::vector<double> cutoffs_of(const emulator::FieldEmulator& emulator, const RegionSettings& settings);

/// Each key's place in their ascending order. Equal ones share the first.
std::vector<double> ranks_of(const std::vector<std::pair<double, double>>& keys);

/// Only the mean, sd and probability.
Regions field_moments(const emulator::FieldEmulator& emulator, const StudySettings& settings, Blas& blas,
                      const Execution& execution);

/// The cells that would lie between the regions if the emulator's mean were exact.
Index band_of_inputs(const emulator::FieldEmulator& emulator, StudySettings settings, Blas& blas,
                     const Execution& execution);

/// The regions for a new run, from emulated fields at parameters drawn from their distributions.
FieldRegions field_regions(const emulator::FieldEmulator& emulator, std::vector<double> margins,
                           const StudySettings& settings, Blas& blas, const Execution& execution);

}  // namespace brink::study
