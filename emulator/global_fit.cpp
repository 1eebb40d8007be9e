#include "emulator/global_fit.hpp"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "emulator/model.hpp"
#include "platform/blas.hpp"

namespace brink::emulator {
namespace {

constexpr double start_theta = 0.5;
constexpr ThetaBounds theta_bounds{.lower = 1e-3, .upper = 1e3};
constexpr double start_nugget = 1e-3;
constexpr double smallest_nugget = 1e-8;

/// n log tr(K⁻¹ Y Yᵀ) + log |K|, as a function of the logarithms of the thetas and then of the nugget.
class Deviance {
 public:
  Deviance(const Table& inputs, std::span<const double> gram) : inputs_(&inputs), gram_(gram) {}

  double operator()(const double* logarithms) const {
    const Index n = inputs_->rows();
    std::vector<double> factor = correlations(logarithms);
    std::vector<double> whitened(gram_.begin(), gram_.end());
    const Blas::View l{.data = factor.data(), .rows = n, .columns = n, .stride = n};
    const Blas::View g{.data = whitened.data(), .rows = n, .columns = n, .stride = n};
    if (!blas_->cholesky(l)) return HUGE_VAL;
    blas_->solve_left(l, g);
    blas_->solve_right_transposed(l, g);

    double trace = 0;
    double log_determinant = 0;
    for (Index i = 0; i < n; ++i) {
      trace += g(i, i);
      log_determinant += 2 * std::log(l(i, i));
    }
    return static_cast<double>(n) * std::log(trace) + log_determinant;
  }

 private:
  [[nodiscard]] std::vector<double> correlations(const double* logarithms) const {
    const Index n = inputs_->rows();
    const auto dimensions = static_cast<int>(inputs_->columns());
    std::vector<double> inverse_theta(dimensions);
    for (int d = 0; d < dimensions; ++d) inverse_theta[d] = std::exp(-logarithms[d]);
    std::vector<double> matrix(n * n);
    for (Index j = 0; j < n; ++j) {
      matrix[j + j * n] = 1 + std::exp(logarithms[dimensions]);
      for (Index i = j + 1; i < n; ++i) {
        matrix[i + j * n] = correlation(inputs_->row(i).data(), 1, inputs_->row(j).data(), 1,
                                        inverse_theta.data(), dimensions);
      }
    }
    return matrix;
  }

  const Table* inputs_;
  std::span<const double> gram_;
  std::unique_ptr<Queue> queue_ = make_queue(Device::cpu);
  std::unique_ptr<Blas> blas_ = make_blas(*queue_);
};

std::vector<double> logarithms_of(Index dimensions, double theta, double nugget) {
  std::vector<double> logarithms(dimensions, std::log(theta));
  logarithms.push_back(std::log(nugget));
  return logarithms;
}

}  // namespace

GlobalFit fit_globally(const Table& inputs, std::span<const double> gram) {
  const Index dimensions = inputs.columns();
  std::vector<double> best = logarithms_of(dimensions, start_theta, start_nugget);

  if (std::ranges::any_of(gram, [](double entry) { return entry != 0; })) {
    Deviance deviance(inputs, gram);
    const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> search(
        nlopt_create(NLOPT_LN_BOBYQA, best.size()), nlopt_destroy);
    nlopt_set_min_objective(
        search.get(),
        [](unsigned, const double* x, double*, void* data) { return (*static_cast<Deviance*>(data))(x); },
        &deviance);
    nlopt_set_lower_bounds(search.get(),
                           logarithms_of(dimensions, theta_bounds.lower, smallest_nugget).data());
    nlopt_set_upper_bounds(search.get(), logarithms_of(dimensions, theta_bounds.upper, 1).data());
    nlopt_set_initial_step1(search.get(), 1);
    nlopt_set_xtol_abs1(search.get(), 1e-3);
    nlopt_set_maxeval(search.get(), static_cast<int>(200 * best.size()));
    // However the search ends, it leaves the best point that it saw, which is all that is needed.
    double minimum = 0;
    nlopt_optimize(search.get(), best.data(), &minimum);
  }

  for (double& value : best) value = std::exp(value);
  return {.theta = {best.begin(), best.end() - 1}, .nugget = best.back()};
}

}  // namespace brink::emulator
