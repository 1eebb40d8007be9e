#pragma once

#include "app/command_line.hpp"

namespace brink::app {

/// Calls the command, shows its result and saves it. Collective.
void execute(const Options& options, const Communicator& world);

}  // namespace brink::app
