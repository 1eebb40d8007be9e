#pragma once

#include <span>
#include <vector>

#include "brink/regions.hpp"
#include "platform/linalg/blas.hpp"

namespace brink::uq {

/// Turns standard normals, one for each point, field after field, into fields with the covariance and that
/// much noise. It uses a plain FP64 factorisation, which shares nothing with the tiles that it serves to
/// test.
std::vector<double> correlate(std::span<const double> normals, const Table& points,
                              const Covariance& covariance, double noise_variance, Blas& blas);

}  // namespace brink::uq
