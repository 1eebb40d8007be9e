#pragma once

#include "jobs/flow/case_file.hpp"

namespace brink::jobs {

/// Gives the summary of each probe that has a clear line to a charge what TNT has given there in tests.
void add_charge_tests(const Case& site, Tree& probes);

}  // namespace brink::jobs
