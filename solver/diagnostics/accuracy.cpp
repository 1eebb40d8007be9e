#include "solver/diagnostics/accuracy.hpp"

#include <algorithm>
#include <cmath>

#include "platform/device/portable.hpp"
#include "platform/require.hpp"

namespace brink {
namespace {

void add_to(ErrorNorms& sums, const ErrorNorms& more) {
  sums = {.l1 = sums.l1 + more.l1, .l2 = sums.l2 + more.l2, .linf = std::max(sums.linf, more.linf)};
}

/// Runs of a fixed length keep the sums the same on any number of threads.
ErrorNorms sums_of_errors(std::span<const double> computed, std::span<const double> expected) {
  constexpr Index run = 1 << 16;
  const Index size = std::ssize(computed);
  std::vector<ErrorNorms> sums(divide_up(size, run));
#pragma omp parallel for if (size > run)
  for (Index first = 0; first < size; first += run) {
    ErrorNorms own;
    for (Index n = first; n < std::min(size, first + run); ++n) {
      if (std::isnan(computed[n])) continue;
      const double error = std::abs(computed[n] - expected[n]);
      add_to(own, {.l1 = error, .l2 = square(error), .linf = error});
    }
    sums[first / run] = own;
  }
  ErrorNorms all;
  for (const ErrorNorms& own : sums) add_to(all, own);
  return all;
}

}  // namespace

ErrorNorms error_norms(const Field& computed, const FieldFunction& exact, double time,
                       const Communicator& ranks) {
  return solver::error_norms_in_slabs(computed, exact, time, ranks, computed.block.size());
}

ErrorNorms solver::error_norms_in_slabs(const Field& computed, const FieldFunction& exact, double time,
                                        const Communicator& ranks, Index slab_size) {
  const Block& block = computed.block;
  ErrorNorms norms;
  ranks.together([&] {
    require(std::ssize(computed.values) == block.size(), "the field has {} values, and its block {} cells",
            computed.values.size(), block.size());
    const int axis = computed.grid.dimensions - 1;
    const Index layer = std::max<Index>(1, block.size() / std::max<Index>(1, block.cells[axis]));
    const Index layers = std::max<Index>(1, slab_size / layer);
    Field expected{.grid = computed.grid, .block = block};
    for (Index first = 0; first < block.cells[axis]; first += layers) {
      expected.block.offset[axis] = block.offset[axis] + first;
      expected.block.cells[axis] = std::min(layers, block.cells[axis] - first);
      expected.values.assign(expected.block.size(), 0);
      exact(expected, time);
      add_to(norms, sums_of_errors(std::span(computed.values).subspan(first * layer, expected.block.size()),
                                   expected.values));
    }
  });
  const double cells = ranks.sum(static_cast<double>(
      std::ranges::count_if(computed.values, [](double value) { return !std::isnan(value); })));
  norms = {.l1 = ranks.sum(norms.l1) / cells,
           .l2 = std::sqrt(ranks.sum(norms.l2) / cells),
           .linf = ranks.max(norms.linf)};
  if (std::isnan(norms.l1)) norms.linf = norms.l1;  // a maximum passes over NaN
  return norms;
}

double fitted_order(std::span<const Index> cells, std::span<const double> errors) {
  require(errors.size() >= cells.size(), "there are {} grids but {} errors", cells.size(), errors.size());
  double mean_log_cells = 0;
  for (const Index count : cells) mean_log_cells += std::log(count) / static_cast<double>(cells.size());
  double covariance = 0;
  double variance = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (errors[i] == 0) return std::numeric_limits<double>::quiet_NaN();
    const double offset = std::log(cells[i]) - mean_log_cells;
    covariance += offset * std::log(errors[i]);
    variance += square(offset);
  }
  return -covariance / variance;
}

}  // namespace brink
