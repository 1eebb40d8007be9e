#pragma once

#include "emulator/model.hpp"
#include "platform/queue.hpp"

namespace brink::emulator {

/// The two back ends; the model and the batch lie in that device's memory.
void solve_sites_on_cpu(const Model& model, const Batch& batch);
void solve_sites_on_gpu(const Model& model, const Batch& batch, Queue& queue);

}  // namespace brink::emulator
