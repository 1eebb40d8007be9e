#pragma once

#include "bench/bench.hpp"

namespace brink::jobs {

/// The loads on two sites at several resolutions, and their ranges, against a finer grid's.
bench::Results try_peaks(const bench::Settings& settings);

}  // namespace brink::jobs
