#include "platform/linalg/blas.hpp"

#include <tuple>

namespace brink {

std::unique_ptr<Blas> make_blas(Queue& queue) {
  if constexpr (with_cuda) {
    if (queue.device() == Device::gpu) return gpu::make_blas(queue);
  }
  return cpu::make_blas(queue);
}

std::unique_ptr<Blas> make_repeatable_blas(Queue& queue) {
  return queue.device() == Device::cpu ? cpu::make_blas(queue, cpu::repeatable) : make_blas(queue);
}

void load_blas(Device device) {
  if (device == Device::cpu) return;
  const auto queue = make_queue(device);
  const auto blas = make_blas(*queue);
  constexpr Index side = 2048;
  const Matrix<double> matrix(*queue, side, 3 * side);
  const Matrix<Half> halves(*queue, side, side);
  const Matrix<Half> product(*queue, side, side);
  const Matrix<float> singles(*queue, side, side);
  const auto part = [&](Index n) { return matrix.view().column_range(n * side, side); };
  std::ignore = blas->cholesky(part(0));
  blas->trsm_left(part(0), part(1));
  blas->trsm_right_transposed(part(0), part(1));
  blas->syrk_update(part(0), part(1));
  for (const Op op : {Op::none, Op::transpose}) {
    for (const Index columns : {Index{1}, Index{16}, side}) {
      blas->gemm(1, part(0), op, part(1).column_range(0, columns), Op::none, 1,
                 part(2).column_range(0, columns));
    }
    blas->gemm(1, halves.view(), halves.view(), op, 1, singles.view());
    blas->gemm(1, halves.view(), halves.view(), op, 1, product.view());
  }
}

}  // namespace brink
