#pragma once

#include "brink/solver/accuracy.hpp"

namespace brink::solver {

/// As error_norms, but it asks for the exact values of about that many cells at a time, so that they need
/// little memory.
ErrorNorms error_norms_in_slabs(const Field& computed, const FieldFunction& exact, double time,
                                const Communicator& ranks, Index slab_size = Index{1} << 21);

}  // namespace brink::solver
