// The concurrency experiments of Hatayama et al. (2026).
#include "bench/bench.hpp"
#include "bench/gpu.hpp"
#include "brink/errors.hpp"

namespace brink::bench {
namespace {

using cuda::Operation;
using cuda::Stream;

struct Contest {
  const char* name;
  Stream rival;
  int dfma_threads;
};

[[maybe_unused]] constexpr std::array contests{
    Contest{"ffma", {Operation::ffma, 128}, 128},
    Contest{"ffma", {Operation::ffma, 256}, 256},
    Contest{"ffma", {Operation::ffma, 256}, 512},
    Contest{"ffma", {Operation::ffma, 1024}, 512},
    Contest{"ffma", {Operation::ffma, 256}, 1024},
    Contest{"fadd", {Operation::fadd, 256}, 1024},
    Contest{"fmul", {Operation::fmul, 256}, 1024},
    Contest{"fmul, fadd", {Operation::fmul_fadd, 256}, 1024},
    Contest{"fadd, 1 chain", {Operation::fadd, 256, 1}, 1024},
    Contest{"df", {Operation::df_fma, 256}, 1024},
    Contest{"df, all fma", {Operation::df_all_fma, 256}, 1024},
    Contest{"df, 2 chains", {Operation::df_fma, 256, 2}, 1024},
};

}  // namespace

Results overlap(const Settings& settings) {
  if constexpr (with_cuda) {
    if (settings.execution.device == Device::gpu) {
      const double seconds = settings.quick ? 0.002 : 0.1;
      Result streams{.name = "streams",
                     .caption =
                         "A rival stream beside one of DFMA: 10^12 operations a second alone, and the share "
                         "kept together",
                     .columns = {"rival", "rival_threads", "dfma_threads", "rival_alone", "dfma_alone",
                                 "rival_kept", "dfma_kept", "shared_sms"}};
      for (const auto& [name, rival, dfma_threads] : contests) {
        const Stream dfma{.operation = Operation::dfma, .threads = dfma_threads};
        const double rival_alone = cuda::run_together({rival}, seconds).per_second[0];
        const double dfma_alone = cuda::run_together({dfma}, seconds).per_second[0];
        const cuda::Rates both = cuda::run_together({dfma, rival}, seconds);
        streams.rows.push_back({name, Index{rival.threads}, Index{dfma_threads}, rival_alone / 1e12,
                                dfma_alone / 1e12, both.per_second[1] / rival_alone,
                                both.per_second[0] / dfma_alone, both.shared_multiprocessors});
      }

      Result parts{.name = "overlap",
                   .caption =
                       "Within w32p64: picoseconds for its parts, the overlap indicator E, and the slowdown "
                       "when forced in series",
                   .columns = {"order", "weights", "polynomials", "both", "indicator", "serialised"}};
      for (const int order : {5, 7, 9}) {
        const cuda::Parts s = cuda::time_parts(order, settings.quick ? 1 << 18 : 1 << 22);
        parts.rows.push_back({Index{order}, 1e12 * s.weights, 1e12 * s.polynomials, 1e12 * s.both,
                              (s.weights + s.polynomials - s.both) / std::min(s.weights, s.polynomials),
                              s.serialised / s.independent - 1});
      }
      return {streams, parts};
    }
  }
  throw InputError("the overlap benchmark measures a GPU's units, so it needs one");
}

}  // namespace brink::bench
