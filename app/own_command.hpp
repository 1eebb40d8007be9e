#pragma once

#include <string>

#include "brink/execution.hpp"

namespace brink::app {

/// Has this program run a case in a process of its own, with results that are thrown away. Throws if that
/// fails.
void run_in_own_process(const std::string& case_text, Device device);

}  // namespace brink::app
