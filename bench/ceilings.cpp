#include "bench/ceilings.hpp"

#include <omp.h>

#include <numeric>

#include "bench/fastest.hpp"
#include "bench/gpu.hpp"
#include "platform/device/buffer.hpp"

namespace brink::bench {
namespace {

constexpr int lanes = 48;  // enough independent chains to fill the pipes, and few enough to stay in registers

BRINK_VECTORISED double multiply_and_add(Index rounds, double factor) {
  std::array<double, lanes> x{};
  std::iota(x.begin(), x.end(), 1);
  for (Index round = 0; round < rounds; ++round) {
    for (double& value : x) value = value * factor + 0.5;
  }
  return std::reduce(x.begin(), x.end());
}

double cpu_operations(Index rounds) {
  volatile double factor = 0.5;  // unknown to the compiler, which must then do the work
  const double seconds = fastest([&] {
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += multiply_and_add(rounds, factor);
    factor = sum > 0 ? 0.5 : 0.25;
  });
  return 2.0 * lanes * static_cast<double>(rounds) * omp_get_max_threads() / seconds;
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
      const cuda::Stream dfma{.operation = cuda::Operation::dfma, .threads = 1024};
      return {.bytes = copied_bytes(Device::gpu, settings.quick ? 1 << 20 : 1 << 28),
              .fp64_operations = cuda::run_together({dfma}, settings.quick ? 0.002 : 0.2).per_second[0]};
    }
  }
  return {.bytes = copied_bytes(Device::cpu, settings.quick ? 1 << 20 : 1 << 26),
          .fp64_operations = cpu_operations(settings.quick ? 10'000 : 10'000'000)};
}

}  // namespace brink::bench
