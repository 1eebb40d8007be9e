// The memory that a study needs. Its fine runs must have been chosen.
#pragma once

#include "brink/study.hpp"

namespace brink::study {

/// How much is kept of the members.
struct Holdings {
  Index sites = 0;
  Index fields = 1;
  Index further_fields = 0;  ///< on the first level alone
  Index limits = 1;
};

/// About the bytes on each rank, with one member running at a time. On a CPU, the host has them all.
struct StudyMemory {
  double host = 0;
  double device = 0;
};

StudyMemory memory_needed(const Problem& problem, const StudySettings& settings, const Holdings& holdings,
                          Device device, int ranks_per_member = 1);

/// The fewest ranks that can hold a member among them, which divides their number. Throws InputError if the
/// hosts or the devices lack the room even then. Collective.
int ranks_per_member(const Problem& problem, const StudySettings& settings, const Holdings& holdings,
                     const Execution& execution);

/// This rank and the others that run its members. Collective.
Communicator own_group(const Communicator& ranks, int ranks_per_member);

/// How many members a rank runs at once. On a GPU, their streams overlap.
int members_at_once(const Problem& problem, const Execution& execution);

}  // namespace brink::study
