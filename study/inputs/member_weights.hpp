#pragma once

#include <vector>

#include "study/inputs/parameter_space.hpp"

namespace brink::study {

/// Weights that sum to 1, with which runs at these points stand for the inputs' distributions, whatever
/// design they came from. Each combination of choices gets its chance, and within it the weights are the most
/// even ones that give the inputs about their means, variances and covariances (Hainmueller 2012).
std::vector<double> member_weights(const ParameterSpace& space, const Table& points);

/// The number of random runs that would tell as much.
double effective_count(std::span<const double> weights);

}  // namespace brink::study
