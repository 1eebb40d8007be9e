#include "uq/synthetic.hpp"

#include "platform/linalg/jitter.hpp"
#include "uq/covariance/kernel.hpp"

namespace brink::uq {

std::vector<double> correlate(std::span<const double> normals, const Table& points,
                              const Covariance& covariance, double noise_variance, Blas& blas) {
  Queue& queue = blas.queue();
  const Index count = points.rows();
  const Matrix<double> places = rows_as_columns(queue, points);
  const Matrix<double> factor(queue, count, count);
  const CovarianceKernel kernel(covariance, queue);
  smallest_jitter("the synthetic field's covariance matrix", [&](double jitter) {
    kernel.fill_observed(places.view(), noise_variance + jitter * covariance.variance, factor.view());
    return blas.cholesky(factor.view());
  });
  for_each_entry(queue, count, count, ClearUpperTriangle{factor.view()});

  const Matrix<double> independent(queue, count, normals);
  const Matrix<double> fields(queue, count, independent.view().columns);
  blas.gemm(factor.view(), independent.view(), fields.view());
  return fields.to_host();
}

}  // namespace brink::uq
