#include <cstdint>

#include "bench/fastest.hpp"
#include "bench/gpu.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/queue_gpu.hpp"

namespace brink::bench::cuda {
namespace {

constexpr int threads = 256;
constexpr Index margin = 8;

template <int R, class Placement, class Value>
__global__ void __launch_bounds__(threads) pass_kernel(const Value* f, Value* faces) {
  const Index i = Index{blockIdx.x} * threads + threadIdx.x;
  faces[i] = weno::reconstruct<R, Placement>(f + i, 1);
}

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

template <class T>
__device__ std::uint32_t digest(T value) {
  const auto bits = bits_as<Bits<T>>(value);
  return static_cast<std::uint32_t>(bits ^ std::uint64_t{bits} >> 32);
}

/// At run time the mask is zero, but the compiler must treat the result as new, at the cost of one
/// instruction.
template <class T>
__device__ T disguised(T value, std::uint32_t mask) {
  return bits_as<T>(bits_as<Bits<T>>(value) ^ mask);
}

__device__ DoubleFloat disguised(DoubleFloat value, std::uint32_t mask) {
  return {disguised(value.high, mask), disguised(value.low, mask)};
}

template <class Body, class Value>
__global__ void __launch_bounds__(threads)
    repeat_kernel(const Value* f, std::uint32_t* digests, int repeats, std::uint32_t zero) {
  const Index i = Index{blockIdx.x} * threads + threadIdx.x;
  std::array<Value, Body::inputs> values;
  unrolled<Body::inputs>([&]<int J>() { values[J] = f[i + J]; });
  std::uint32_t sum = 0;
#pragma unroll 1
  for (int repeat = 0; repeat < repeats; ++repeat) {
    unrolled<Body::inputs>([&]<int J>() { values[J] = disguised(values[J], zero & repeat); });
    sum ^= Body::run(values, zero);
  }
  digests[i] = sum;
}

template <class Body, class Value>
double slope(Index points) {
  constexpr int few = 16;
  constexpr int many = 80;
  const auto queue = make_queue(Device::gpu);
  const Buffer<Value> f(*queue, wave<Value>(points + margin));
  const Buffer<std::uint32_t> digests(*queue, points);
  const auto time = [&](int repeats) {
    return fastest([&] {
      repeat_kernel<Body>
          <<<points / threads, threads, 0, queue->stream()>>>(f.data(), digests.data(), repeats, 0);
      gpu::check_launch("a repeated reconstruction");
      queue->wait();
    });
  };
  return (time(many) - time(few)) / static_cast<double>((many - few) * points);
}

template <int R, class Placement>
struct Whole {
  static constexpr int inputs = 2 * R - 1;
  __device__ static std::uint32_t run(const std::array<typename Placement::Value, inputs>& f,
                                      std::uint32_t /*zero*/) {
    return digest(weno::reconstruct<R, Placement>(f.data(), 1));
  }
};

enum class Part { weights, polynomials, both, serialised, independent };

/// Its inputs stand for the differences, and the first of them for the size too.
template <int R, Part Which>
struct OfW32P64 {
  static constexpr int inputs = 2 * R - 2;
  __device__ static std::uint32_t run(std::array<double, inputs> delta, std::uint32_t zero) {
    std::array<double, R> z;
    if constexpr (Which == Part::polynomials) {
      unrolled<R>([&]<int K>() { z[K] = delta[K]; });
    } else {
      z = weno::W32P64::z_factors<R>(delta, delta[0],
                                     weno::own_scale<R>(delta, static_cast<float>(delta[0])));
    }
    std::uint32_t awaited = 0;
    unrolled<R>([&]<int K>() { awaited ^= digest(Which == Part::independent ? delta[K] : z[K]); });
    if constexpr (Which == Part::serialised || Which == Part::independent) {
      unrolled<inputs>([&]<int J>() { delta[J] = disguised(delta[J], zero & awaited); });
    }
    return Which == Part::weights ? awaited : digest(weno::weighted_mean<R>(delta, z));
  }
};

template <int R>
Parts time_parts_at(Index points) {
  return {.weights = slope<OfW32P64<R, Part::weights>, double>(points),
          .polynomials = slope<OfW32P64<R, Part::polynomials>, double>(points),
          .both = slope<OfW32P64<R, Part::both>, double>(points),
          .serialised = slope<OfW32P64<R, Part::serialised>, double>(points),
          .independent = slope<OfW32P64<R, Part::independent>, double>(points)};
}

template <int R, class Placement>
double time_pass(Index points) {
  using Value = Placement::Value;
  constexpr int launches = 10;
  const auto queue = make_queue(Device::gpu);
  const Buffer<Value> f(*queue, wave<Value>(points + margin));
  const Buffer<Value> faces(*queue, points);
  const double seconds = fastest([&] {
    for (int launch = 0; launch < launches; ++launch) {
      pass_kernel<R, Placement><<<points / threads, threads, 0, queue->stream()>>>(f.data(), faces.data());
    }
    gpu::check_launch("a reconstruction");
    queue->wait();
  });
  return seconds / static_cast<double>(launches * points);
}

}  // namespace

std::vector<Timing> time_passes(Index points) {
  return time_each_reconstruction([&]<int R, class Placement>() { return time_pass<R, Placement>(points); });
}

std::vector<Timing> time_arithmetic(Index points) {
  return time_each_reconstruction([&]<int R, class Placement>() {
    return slope<Whole<R, Placement>, typename Placement::Value>(points);
  });
}

Parts time_parts(int order, Index points) {
  if (order == 5) return time_parts_at<3>(points);
  return order == 7 ? time_parts_at<4>(points) : time_parts_at<5>(points);
}

}  // namespace brink::bench::cuda
