// Whether Brink can use the GPUs that CUDA reports.
#pragma once

#include <string>

namespace brink {

/// It is all zeros in a build without CUDA.
struct GpuSurvey {
  int count = 0;
  int without_pools = 0;  ///< those of them that lack memory pools, from which all buffers come
  int driver_version =
      0;  ///< after a failure: the newest CUDA that it runs, as in 12040, or 0 if there is none
  int runtime_version = 0;  ///< of this build
  std::string failure;      ///< what CUDA says if it cannot count, unless that there is no GPU or only a stub

  /// Of this machine. It starts CUDA.
  static const GpuSurvey& here();

  [[nodiscard]] bool is_usable() const { return count > 0 && without_pools == 0; }
  /// What keeps Brink from the GPUs, and the cure. Empty if nothing does, or there is no sign of any.
  [[nodiscard]] std::string obstacle() const;
};

}  // namespace brink
