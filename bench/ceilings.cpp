#include "bench/ceilings.hpp"

#include <omp.h>

#include <numeric>

#include "bench/fastest.hpp"
#include "bench/gpu.hpp"
#include "platform/device/buffer.hpp"

namespace brink::bench {
namespace {

/// Enough independent chains to fill the pipes, and few enough to stay in registers.
template <class Real>
constexpr int lanes = 384 / sizeof(Real);

template <class Real>
BRINK_VECTORISED double multiply_and_add(Index rounds, Real factor) {
  std::array<Real, lanes<Real>> x{};
  std::iota(x.begin(), x.end(), 1);
  for (Index round = 0; round < rounds; ++round) {
    for (Real& value : x) value = value * factor + Real{0.5};
  }
  return std::reduce(x.begin(), x.end());
}

template <class Real>
double cpu_operations(Index rounds) {
  volatile Real factor = 0.5;  // unknown to the compiler, which must then do the work
  const double seconds = fastest([&] {
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += multiply_and_add<Real>(rounds, factor);
    factor = sum > 0 ? 0.5 : 0.25;
  });
  return 2.0 * lanes<Real> * static_cast<double>(rounds) * omp_get_max_threads() / seconds;
}

double copied_bytes(Device device, Index values) {
  const auto queue = make_queue(device);
  const Buffer<double> from(*queue, values);
  const Buffer<double> to(*queue, values);
  const int parts = device == Device::cpu ? omp_get_max_threads() : 1;
  const Index each = values / parts;
  const double seconds = fastest([&] {
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; ++part)
      queue->copy(to.data() + part * each, from.data() + part * each, each * sizeof(double));
  });
  return 2.0 * sizeof(double) * static_cast<double>(parts * each) / seconds;
}

}  // namespace

Ceilings measure_ceilings(const Settings& settings) {
  if constexpr (with_cuda) {
    if (settings.execution.device == Device::gpu) {
      const auto rate_of = [&](cuda::Operation operation) {
        return cuda::run_together({{.operation = operation, .threads = 1024}}, settings.quick ? 0.002 : 0.2)
            .per_second[0];
      };
      return {.bytes = copied_bytes(Device::gpu, settings.quick ? 1 << 20 : 1 << 28),
              .fp64_operations = rate_of(cuda::Operation::dfma),
              .fp32_operations = rate_of(cuda::Operation::ffma)};
    }
  }
  const Index rounds = settings.quick ? 10'000 : 10'000'000;
  return {.bytes = copied_bytes(Device::cpu, settings.quick ? 1 << 20 : 1 << 26),
          .fp64_operations = cpu_operations<double>(rounds),
          .fp32_operations = cpu_operations<float>(rounds)};
}

}  // namespace brink::bench
