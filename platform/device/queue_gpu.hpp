// The CUDA side of queue.hpp, defined only in builds with CUDA.
#pragma once

#include <memory>

#include "platform/device/queue.hpp"

namespace brink::gpu {

int count();
void choose(int number);
double free_memory();
int multiprocessors();
/// The bytes of shared memory that a block can ask for.
int shared_memory_limit();
/// Lowers that limit, so that tests reach the code for smaller GPUs.
void cap_shared_memory(int bytes);
int fp32_per_fp64();
std::unique_ptr<Queue> make_queue(Priority priority);

/// Throws if `status`, a cudaError_t, is a failure.
void check(int status, const char* action);
void check_launch(const char* kernel);

}  // namespace brink::gpu
