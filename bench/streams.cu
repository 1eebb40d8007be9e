#include <algorithm>
#include <cstdint>
#include <memory>

#include "bench/gpu.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/queue_gpu.hpp"

namespace brink::bench::cuda {
namespace {

using Count = unsigned long long;

constexpr int per_round = 2048;       // operations between two looks at the clock
constexpr Count lead_in = 5'000'000;  // nanoseconds for the other streams to start
constexpr int most_multiprocessors = 1024;

struct Tally {
  Count* start;  ///< set by the first block of any stream
  Count nanoseconds;
  Count* rounds;
  int* present;  ///< for each multiprocessor
  double* sink;
};

__device__ Count now() {
  Count nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

/// Double-float's multiply-add with every sum and product written as an FMA, which rounds alike. The compiler
/// must not know the one and the zero, or it would write them back.
struct AllFma {
  float one;
  float zero;

  [[nodiscard]] __device__ float sum(float a, float b) const { return fmaf(b, one, a); }
  [[nodiscard]] __device__ float difference(float a, float b) const { return fmaf(-b, one, a); }

  [[nodiscard]] __device__ DoubleFloat normalised(float leading, float correction) const {
    const float high = sum(leading, correction);
    return {high, difference(correction, difference(high, leading))};
  }

  __device__ DoubleFloat operator()(DoubleFloat a, DoubleFloat b, DoubleFloat c) const {
    const float rounded = fmaf(a.high, b.high, zero);
    const DoubleFloat product =
        normalised(rounded, fmaf(a.high, b.low, fmaf(a.low, b.high, fmaf(a.high, b.high, -rounded))));
    const float high = sum(product.high, c.high);
    const float c_share = difference(high, product.high);
    const float error = sum(difference(product.high, difference(high, c_share)), difference(c.high, c_share));
    return normalised(high, sum(error, sum(product.low, c.low)));
  }
};

template <Operation Which, int Step, class T>
__device__ T apply(T x, T factor, T term) {
  if constexpr (Which == Operation::fadd || (Which == Operation::fmul_fadd && Step % 2 == 1)) {
    return x + term;
  } else if constexpr (Which == Operation::fmul || Which == Operation::fmul_fadd) {
    return unfused_product(x, factor);
  } else if constexpr (Which == Operation::df_all_fma) {
    return AllFma{.one = factor.high, .zero = factor.low}(x, factor, term);
  } else {
    return multiply_add(x, factor, term);
  }
}

template <Operation Which, int Chains, class T>
__global__ void __launch_bounds__(1024) stream_kernel(Tally tally, T factor, T term) {
  __shared__ Count start;
  if (threadIdx.x == 0) {
    const Count mine = now();
    const Count earlier = atomicCAS(tally.start, 0, mine);
    start = (earlier != 0 ? earlier : mine) + lead_in;
    unsigned multiprocessor = 0;
    asm("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
    tally.present[multiprocessor % most_multiprocessors] = 1;
  }
  __syncthreads();

  std::array<T, Chains> x;
  unrolled<Chains>([&]<int C>() { x[C] = T(1.0 + C + threadIdx.x); });
  constexpr int unbroken = std::is_same_v<T, DoubleFloat> ? 16 : 256;  // to stay within the instruction cache
  Count rounds = 0;
  for (Count time = 0; time < start + tally.nanoseconds;) {
#pragma unroll 1
    for (int done = 0; done < per_round; done += unbroken) {
      unrolled<unbroken>(
          [&]<int N>() { x[N % Chains] = apply<Which, N / Chains>(x[N % Chains], factor, term); });
    }
    time = now();
    if (time >= start && time < start + tally.nanoseconds) ++rounds;
  }
  atomicAdd(tally.rounds, rounds);
  double sum = 0;
  unrolled<Chains>([&]<int C>() { sum += static_cast<double>(x[C]); });
  if (sum < 0) *tally.sink = sum;  // never, but it keeps the work alive
}

template <Operation Which, class T>
void launch(const Stream& stream, const Tally& tally, Queue& queue) {
  auto kernel = stream_kernel<Which, 8, T>;
  if (stream.chains == 2) kernel = stream_kernel<Which, 2, T>;
  if (stream.chains == 1) kernel = stream_kernel<Which, 1, T>;
  // Kernels that divide a multiprocessor's cache differently cannot share it.
  gpu::check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, 50),
             "dividing its cache");
  kernel<<<gpu::multiprocessors(), stream.threads, 0, queue.stream()>>>(tally, T(1.0), T(1e-9));
  gpu::check_launch("a stream of operations");
}

void launch(const Stream& stream, const Tally& tally, Queue& queue) {
  switch (stream.operation) {
    case Operation::dfma: launch<Operation::dfma, double>(stream, tally, queue); break;
    case Operation::ffma: launch<Operation::ffma, float>(stream, tally, queue); break;
    case Operation::fadd: launch<Operation::fadd, float>(stream, tally, queue); break;
    case Operation::fmul: launch<Operation::fmul, float>(stream, tally, queue); break;
    case Operation::fmul_fadd: launch<Operation::fmul_fadd, float>(stream, tally, queue); break;
    case Operation::df_fma: launch<Operation::df_fma, DoubleFloat>(stream, tally, queue); break;
    case Operation::df_all_fma: launch<Operation::df_all_fma, DoubleFloat>(stream, tally, queue); break;
  }
}

}  // namespace

Rates run_together(const std::vector<Stream>& streams, double seconds) {
  const Index count = std::ssize(streams);
  std::vector<std::unique_ptr<Queue>> queues(count);
  std::ranges::generate(queues, [] { return make_queue(Device::gpu); });
  const Buffer<Count> start(*queues[0], 1);
  const Buffer<Count> rounds(*queues[0], count);
  const Buffer<int> present(*queues[0], count * most_multiprocessors);
  const Buffer<double> sink(*queues[0], 1);
  queues[0]->wait();
  for (Index n = 0; n < count; ++n) {
    const Tally tally{.start = start.data(),
                      .nanoseconds = static_cast<Count>(1e9 * seconds),
                      .rounds = rounds.data() + n,
                      .present = present.data() + n * most_multiprocessors,
                      .sink = sink.data()};
    launch(streams[n], tally, *queues[n]);
  }
  for (const auto& queue : queues) queue->wait();

  Rates rates{};
  for (const Count done : rounds.to_host())
    rates.per_second.push_back(static_cast<double>(done) * per_round / seconds);
  std::vector<int> held = present.to_host();
  for (Index n = most_multiprocessors; n < std::ssize(held); ++n) held[n % most_multiprocessors] += held[n];
  rates.shared_multiprocessors = std::count(held.begin(), held.begin() + most_multiprocessors, count);
  return rates;
}

}  // namespace brink::bench::cuda
