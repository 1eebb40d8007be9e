#pragma once

#include "study/analyse/gas_cells.hpp"
#include "study/analyse/validation.hpp"
#include "study/estimate.hpp"

namespace brink::study {

/// Regions about the flow itself. The outer one is calibrated on the end of each member's band that passes
/// the limit most, and the inner one on the other end.
class ConvergedRegions {
 public:
  /// It takes the fields while they still have their solid cells.
  ConvergedRegions(const Ensemble& ensemble, const CoarserEnsembles& coarser, const StudySettings& settings,
                   const Compression& compression);

  /// Sets the result's grid error and widens the cells' chances, or warns that there is none. Both must cover
  /// the whole grid.
  void add_to(StudyResult& result, std::vector<Estimate>& chances, const GasCells& gas_cells, Blas& blas,
              const Execution& execution);

 private:
  const StudySettings* settings_;
  Compression compression_;
  Ensemble first_few_;
  CoarserEnsembles coarser_few_;
  Sample lower_;
  Sample upper_;
  std::string failures_;
};

}  // namespace brink::study
