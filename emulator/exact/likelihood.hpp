#pragma once

#include "emulator/fit/global_fit.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::emulator {

struct ExactFitSettings {
  std::vector<double> input_widths;  ///< of all the training rows
  bool centre = true;
  bool fits_scales = true;
  bool fits_nugget = true;
};

/// Maximises the likelihood of one GP on all these rows, setting out from `start`. The outputs share the
/// lengthscales and the nugget, and each has a variance of its own.
GlobalFit fit_exactly(const Table& inputs, const Table& outputs, const GlobalFit& start,
                      const ExactFitSettings& settings, Blas& blas);

}  // namespace brink::emulator
