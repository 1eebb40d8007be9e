// What the machine has, and who shares it.
#pragma once

#include <string>
#include <string_view>

#include "brink/execution.hpp"

namespace brink {

/// Throws InputError, saying why there is none.
void require_gpu();

/// How many of the ranks use this rank's device.
int ranks_sharing(Device device, const Communicator& ranks);

/// The bytes that can still be allocated.
double free_memory(Device device);

/// Such as "3 MB" or "1.3 TB".
std::string describe_bytes(double bytes);

/// Refuses a job, before any of it is allocated, unless each rank's device has its bytes free. Collective.
void require_memory(Device device, double bytes, std::string_view job, std::string_view advice,
                    const Communicator& ranks = {});

/// The same on this rank alone, where that many processes each need the bytes.
void require_share_of_memory(Device device, double bytes, int processes, std::string_view job,
                             std::string_view advice);

}  // namespace brink
