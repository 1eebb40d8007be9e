#pragma once

#include "brink/study.hpp"
#include "io/job.hpp"

namespace brink::app {

/// The `study` block of a case whose other blocks have been read.
StudySettings read_study(io::Job& job);

}  // namespace brink::app
