#include "bench/bench.hpp"
#include "bench/fastest.hpp"
#include "bench/gpu.hpp"

namespace brink::bench {
namespace {

template <int R, class Placement, class Value>
BRINK_VECTORISED void pass(const Value* f, Index points, Value* faces) {
  BRINK_INDEPENDENT
  for (Index i = 0; i < points; ++i) faces[i] = weno::reconstruct<R, Placement>(f + i, 1);
}

std::vector<Timing> time_in_cache(int passes) {
  return time_each_reconstruction([&]<int R, class Placement>() {
    using Value = Placement::Value;
    constexpr Index points = 1024;
    const std::vector<Value> f = wave<Value>(points + R + R);
    std::vector<Value> faces(points);
    const double seconds = fastest([&] {
      for (int n = 0; n < passes; ++n) pass<R, Placement>(f.data(), points, faces.data());
    });
    return seconds / static_cast<double>(passes * points);
  });
}

Result tabulate(const char* name, const char* caption, const std::vector<Timing>& timings) {
  Result result{
      .name = name, .caption = caption, .columns = {"order", "placement", "picoseconds", "speedup"}};
  for (const Timing& timing : timings) {
    const Timing& fp64 = *std::ranges::find(timings, timing.order, &Timing::order);
    result.rows.push_back(
        {Index{timing.order}, timing.placement, 1e12 * timing.seconds, fp64.seconds / timing.seconds});
  }
  return result;
}

}  // namespace

Results weno(const Settings& settings) {
  if constexpr (with_cuda) {
    if (settings.execution.device == Device::gpu) {
      return {tabulate("weno", "One reconstruction, in a pass over an array",
                       cuda::time_passes(settings.quick ? 1 << 16 : 1 << 24)),
              tabulate("weno_arithmetic", "The same, repeated in registers",
                       cuda::time_arithmetic(settings.quick ? 1 << 18 : 1 << 22))};
    }
  }
  return {tabulate("weno", "One reconstruction, on one core and in its cache",
                   time_in_cache(settings.quick ? 2 : 1000))};
}

}  // namespace brink::bench
