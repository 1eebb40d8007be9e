// One function for each command that reads a job.
#pragma once

#include "brink/job.hpp"
#include "jobs/session.hpp"

namespace brink::jobs {

JobResult run(const Input& input, const RunOptions& options, Session& session);
JobResult converge(const Input& input, ConvergeOptions options, Session& session);
JobResult emulate(const Input& input, Session& session);
/// With the resolved `emulator` block.
std::pair<Emulator, Tree> fit_emulator(const Input& input, Session& session);
JobResult regions(const Input& input, Session& session);
JobResult coverage(const Input& input, const CoverageOptions& options, Session& session);
JobResult study(const Input& input, Session& session);
JobResult design(const Input& input, Session& session);
JobResult check(const Input& input, Session& session);

}  // namespace brink::jobs
