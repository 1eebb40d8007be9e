#pragma once

#include <vector>

#include "io/config/document.hpp"
#include "jobs/data/data_file.hpp"

namespace brink::jobs {

/// What a Job holds.
struct Input {
  io::Document document;
  Attachments attachments;
};

/// For a summary: the `name`, `bytes` and `sha256` of each file that a job read, and then of each attachment.
/// Collective.
Tree identify_inputs(const std::vector<io::Path>& files, const Attachments& attachments,
                     const Communicator& ranks);

}  // namespace brink::jobs
