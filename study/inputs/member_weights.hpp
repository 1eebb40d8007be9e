#pragma once

#include <vector>

#include "study/inputs/parameter_space.hpp"

namespace brink::study {

/// Weights that sum to 1, with which runs at these points stand for the inputs' distributions. Each
/// combination of choices gets its chance, and within it the weights are the most even ones that give the
/// inputs about their means, variances and covariances (Hainmueller 2012). The first `doubtful` runs count
/// only in a combination that has hardly any others.
std::vector<double> member_weights(const ParameterSpace& space, const Table& points, Index doubtful = 0);

/// Each run's weight over the mean of those of its combination, but at most 1.
std::vector<double> relative_likelihoods(const ParameterSpace& space, const Table& points);

/// The number of random runs that would tell as much.
double effective_count(std::span<const double> weights);

}  // namespace brink::study
