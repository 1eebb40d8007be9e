#pragma once

#include "jobs/study/collected.hpp"

namespace brink::jobs {

/// Finds one limit's regions, and passes on its warnings. A fault in its expression is blamed on the entry.
/// Collective.
LimitFindings apply_limit(const Collected& collected, const Limit& limit, const io::Entry& quantity,
                          Session& session);

/// The keys of the summary that are a limit's own.
Tree limit_summary(const LimitFindings& limit);

}  // namespace brink::jobs
