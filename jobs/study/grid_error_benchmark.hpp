#pragma once

#include "bench/bench.hpp"

namespace brink::jobs {

/// How often a study's regions hold for the same flow on a far finer grid.
bench::Results try_grid_error(const bench::Settings& settings);

}  // namespace brink::jobs
