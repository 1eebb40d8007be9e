// The CUDA side of queue.hpp, defined only in builds with CUDA.
#pragma once

#include <memory>
#include <vector>

#include "platform/device/queue.hpp"

namespace brink {
struct GpuSurvey;
}

namespace brink::gpu {

GpuSurvey survey();
void choose(int number);
/// Throws InputError, saying how to rebuild, unless this build has code for the chosen GPU.
void require_code();
/// What CUDA says, as a cudaError_t, when it is asked for a kernel of this build.
int load_a_kernel();
/// The compute capabilities that nvcc compiled for, times 100.
std::vector<int> built_architectures();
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
