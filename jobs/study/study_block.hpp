#pragma once

#include "brink/study.hpp"
#include "io/config/job_reader.hpp"

namespace brink::jobs {

/// The `study` block of a case whose other blocks have been read.
StudySettings read_study(io::JobReader& job);

}  // namespace brink::jobs
