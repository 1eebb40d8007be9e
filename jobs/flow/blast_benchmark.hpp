#pragma once

#include "bench/bench.hpp"
#include "brink/job.hpp"

namespace brink::jobs {

/// Blasts in a closed hall, from the text of their case to their answer.
bench::Results time_blasts(const bench::Settings& settings, const BenchmarkOptions& options);

}  // namespace brink::jobs
