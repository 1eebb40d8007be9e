#pragma once

#include <array>
#include <string>

#include "brink/errors.hpp"
#include "platform/linalg/diagonal.hpp"

namespace brink {

/// Returns the smallest relative jitter at which `factorise(jitter)` succeeds. Smooth covariances and
/// repeated points give matrices that are singular to rounding.
template <class Factorise>
double smallest_jitter(const std::string& matrix_name, const Factorise& factorise) {
  for (const double jitter :
       std::array{0.0, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3}) {
    if (factorise(jitter)) return jitter;
  }
  throw NumericalError(
      matrix_name + " is not positive definite; try a larger noise variance or a rougher covariance model");
}

}  // namespace brink
