#include "platform/linalg/half.hpp"

namespace brink {
namespace {

BRINK_VECTORISED void widen_vectorised(const Half* from, float* to, Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) to[i] = from[i].widened();
}

}  // namespace

void widen(const Half* from, float* to, Index count) {
  widen_vectorised(from, to, count);
}

}  // namespace brink
