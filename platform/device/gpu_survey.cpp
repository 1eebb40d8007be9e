#include "platform/device/gpu_survey.hpp"

#include <fmt/format.h>

#include "platform/device/portable.hpp"
#include "platform/device/queue_gpu.hpp"

namespace brink {

const GpuSurvey& GpuSurvey::here() {
  static const GpuSurvey found = []() -> GpuSurvey {
    if constexpr (with_cuda) return gpu::survey();
    return {};
  }();
  return found;
}

std::string GpuSurvey::obstacle() const {
  if (without_pools > 0 && without_pools < count) {
    return fmt::format("{} of the {} GPUs lack CUDA's memory pools; name the others in CUDA_VISIBLE_DEVICES",
                       without_pools, count);
  }
  if (without_pools > 0) return "the GPU lacks CUDA's memory pools, as some virtual ones do; use a whole GPU";
  // CUDA calls a driver that is absent too old as well.
  if (failure.empty() || driver_version == 0) return {};
  if (driver_version / 1000 < runtime_version / 1000) {
    return fmt::format("the NVIDIA driver is for CUDA {}.{}, and this build needs one for CUDA {}; update it",
                       driver_version / 1000, driver_version % 1000 / 10, runtime_version / 1000);
  }
  return fmt::format("CUDA does not start ({}); check the NVIDIA driver", failure);
}

}  // namespace brink
