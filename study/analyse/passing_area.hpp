// The size of the set that passes a limit, and which inputs drive it.
#pragma once

#include <vector>

#include "emulator/fields/field_emulator.hpp"
#include "study/analyse/compression.hpp"
#include "study/analyse/sensitivity.hpp"
#include "study/analyse/validation.hpp"

namespace brink::study {

/// Its indices come from an emulator of the members' areas. If that fails, as when few members pass the limit
/// at all, the emulated fields may still give them.
class PassingArea {
 public:
  /// It takes the fields while they still have their solid cells. All but the design must outlive it.
  PassingArea(std::span<const Ensemble> levels, const Design& design, const ParameterSpace& space,
              const StudySettings& settings);

  /// Sets what the result says of the area. The emulator is that of the training fields, which are
  /// compressed.
  void attribute_to(StudyResult& result, const emulator::FieldEmulator& emulator, const Sample& training,
                    const Sample& fresh, const Compression& compression, Blas& blas,
                    const Execution& execution) const;

 private:
  Ensemble runs_;  ///< without their fields
  MemberValues cells_;
  const Ensemble* halved_;  ///< if it shows the grid's error
  const ParameterSpace* space_;
  const StudySettings* settings_;
};

}  // namespace brink::study
