#include "emulator/local_gp.hpp"

#include <omp.h>

#include <algorithm>

#include "emulator/sites.hpp"

namespace brink::emulator {

std::vector<double> LocalFactor::whitened_correlation() const {
  const Index n = std::ssize(design_);
  std::vector<double> w(n);
  for (Index i = 0; i < n; ++i) w[i] = at(i, n);
  return w;
}

double LocalFactor::variance() const {
  double explained = 0;
  for (const double entry : whitened_correlation()) explained += square(entry);
  return std::max(0.0, 1 + nugget_ - explained);
}

void LocalFactor::solve_transposed(std::span<double> x) const {
  for (Index i = std::ssize(x) - 1; i >= 0; --i) {
    for (Index j = i + 1; j < std::ssize(x); ++j) x[i] -= at(i, j) * x[j];
    x[i] /= at(i, i);
  }
}

LocalFactor SiteResults::factor(Index site) const {
  const Index n = design_size;
  return {std::span(designs).subspan(site * n, n),
          std::span(factors).subspan(site * n * (n + 1), n * (n + 1)), nugget};
}

LocalGp::LocalGp(const Table& inputs, const Table& outputs, const EmulatorSettings& settings, Queue& queue)
    : queue_(&queue),
      inputs_(queue, std::ssize(inputs.values)),
      outputs_(queue, outputs.values),
      theta_(queue, settings.theta),
      model_(describe_model(inputs, outputs, settings)) {
  for (Index d = 0; d < inputs.columns(); ++d) inputs_.write(inputs.column(d), d * inputs.rows());
  model_.inputs = inputs_.data();
  model_.outputs = outputs_.data();
  model_.theta = theta_.data();
}

Model describe_model(const Table& inputs, const Table& outputs, const EmulatorSettings& settings) {
  const bool nearest_only = settings.method == DesignMethod::nn;
  return {.rows = static_cast<int>(inputs.rows()),
          .dimensions = static_cast<int>(inputs.columns()),
          .output_count = static_cast<int>(outputs.columns()),
          .theta_count = static_cast<int>(settings.theta.size()),
          .start = nearest_only ? settings.size : settings.start,
          .size = settings.size,
          .candidates = nearest_only ? settings.size : settings.candidates,
          .stages = settings.stages,
          .nugget = settings.nugget.value_or(0),
          .fit = settings.fit == ThetaFit::local,
          .bounds = settings.theta_bounds.value_or(ThetaBounds{}),
          .prior = settings.theta_prior.value_or(ThetaPrior{})};
}

Index LocalGp::batch_size() const {
  return queue_->device() == Device::gpu ? 32768 : Index{128} * omp_get_max_threads();
}

SiteResults LocalGp::solve(std::span<const double> sites, Factors factors) const {
  const Index count = std::ssize(sites) / model_.dimensions;
  const Index n = model_.size;
  const Buffer<double> device_sites(*queue_, sites);
  const Buffer<int> designs(*queue_, count * n);
  const Buffer<double> theta(*queue_, count * model_.theta_count);
  const Buffer<double> mean(*queue_, count * model_.output_count);
  const Buffer<double> scale(*queue_, count * model_.output_count);
  const Buffer<double> kept(*queue_, factors == Factors::keep ? count * n * (n + 1) : 0);
  const Batch batch{.count = count,
                    .sites = device_sites.data(),
                    .designs = designs.data(),
                    .theta = theta.data(),
                    .mean = mean.data(),
                    .scale = scale.data(),
                    .factors = kept.data()};

  if (queue_->device() == Device::cpu) {
    solve_sites_on_cpu(model_, batch);
  } else if constexpr (with_cuda) {
    solve_sites_on_gpu(model_, batch, *queue_);
  }
  return {.design_size = model_.size,
          .nugget = model_.nugget,
          .designs = designs.to_host(),
          .theta = theta.to_host(),
          .mean = mean.to_host(),
          .scale = scale.to_host(),
          .factors = kept.to_host()};
}

}  // namespace brink::emulator
