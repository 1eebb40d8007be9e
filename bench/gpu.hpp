// The measurements that need CUDA, defined only in builds with it.
#pragma once

#include <vector>

#include "bench/reconstructions.hpp"

namespace brink::bench::cuda {

/// One pass over an array, memory traffic included.
std::vector<Timing> time_passes(Index points);
/// The arithmetic alone: the slope of the time against repeats on values that stay in registers.
std::vector<Timing> time_arithmetic(Index points);

/// Such slopes for the parts of W32P64, in seconds for one reconstruction.
struct Parts {
  double weights;
  double polynomials;
  double both;
  double serialised;   ///< with the polynomials made to wait for the weights
  double independent;  ///< with the same added instructions, but no waiting
};

Parts time_parts(int order, Index points);

enum class Operation { dfma, ffma, fadd, fmul, fmul_fadd, df_fma, df_all_fma };

/// One block on each multiprocessor, in which each thread repeats an operation on 1, 2 or 8 independent
/// chains.
struct Stream {
  Operation operation;
  int threads;
  int chains = 8;
};

struct Rates {
  std::vector<double> per_second;  ///< operations, for each stream
  Index shared_multiprocessors;    ///< those that held a block of every stream
};

/// Runs the streams at once, and counts what each does within the same span of time.
Rates run_together(const std::vector<Stream>& streams, double seconds);

}  // namespace brink::bench::cuda
