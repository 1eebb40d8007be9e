#pragma once

#include "app/data_source.hpp"
#include "app/run_set.hpp"
#include "brink/emulator.hpp"

namespace brink::app {

struct EmulatorJob {
  DataSource train;
  Sites sites;
  EmulatorSettings settings;
};

/// An emulator job that trains on `files`.
struct FieldEmulatorJob {
  RunSet train;
  Table sites;
  int design_size = 0;
};

/// The top-level keys of an emulator job.
io::Words emulator_job_keys();

bool predicts_fields(io::Job& job);
EmulatorJob read_emulator_job(io::Job& job, const Warn& warn);
FieldEmulatorJob read_field_emulator_job(io::Job& job);

/// Puts what Brink chose into the job's resolved settings.
void record_choices(const io::Entry& entry, const EmulatorSettings& settings);

}  // namespace brink::app
