#pragma once

#include <cstddef>
#include <memory>

#include "platform/device/queue.hpp"

namespace brink {

/// Room for messages that the queue's loops and copies can reach: on its GPU if MPI is CUDA-aware, and
/// otherwise on the host.
std::shared_ptr<void> allocate_for_messages(Queue& queue, std::size_t bytes);

}  // namespace brink
