#pragma once

#include "app/data_source.hpp"
#include "brink/emulator.hpp"

namespace brink::app {

struct EmulatorJob {
  DataSource train;
  Sites sites;
  EmulatorSettings settings;  ///< resolved
};

/// The top-level keys of an emulator job.
io::Words emulator_job_keys();

EmulatorJob read_emulator_job(io::Job& job, const Warn& warn);

}  // namespace brink::app
