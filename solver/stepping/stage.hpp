#pragma once

#include "solver/scheme/stage_inputs.hpp"

namespace brink::solver {

std::unique_ptr<StageRunner> choose_stage(const StageParts& parts, const Medium& medium, Queue& queue);

/// The fastest placement that keeps the order, on a GPU that does this many FP32 operations for each in FP64.
Precision fastest_on_gpu(int fp32_per_fp64);

}  // namespace brink::solver
