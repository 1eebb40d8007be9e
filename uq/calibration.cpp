#include "uq/calibration.hpp"

#include <algorithm>
#include <vector>

#include "platform/loops.hpp"

namespace brink::uq {

Index quantile_rank(double p, Index count) {
  // (1 − 0.95) × 40000 is a little over 2000 in floating point.
  const double position = p * static_cast<double>(count) * (1 - 1e-12);
  return std::clamp<Index>(static_cast<Index>(std::ceil(position)), 1, count);
}

Calibration::Calibration(Queue& queue, std::span<const double> scores, std::span<const double> cutoffs,
                         Index draws)
    : queue_(&queue),
      scores_(queue, scores),
      cutoffs_(queue, cutoffs),
      extrema_(queue, std::vector<Extrema>(draws)) {}

template <class T>
void Calibration::add(MatrixView<T> block, Index first_site, Index first_draw) {
  reduce_columns(*queue_, block.rows, block.columns,
                 FindExtrema<T>{.draws = block,
                                .scores = scores_.data() + first_site,
                                .cutoffs = cutoffs_.data() + first_site,
                                .extrema = extrema_.data() + first_draw});
}

template void Calibration::add(MatrixView<float>, Index, Index);
template void Calibration::add(MatrixView<double>, Index, Index);

void Calibration::classify(const RegionSettings& settings, Regions& regions) const {
  std::vector<double> psi;
  std::vector<double> phi;
  for (const Extrema& draw : extrema_.to_host()) {
    psi.push_back(draw.lowest_passing);
    phi.push_back(draw.highest_failing);
  }
  std::ranges::sort(psi);
  std::ranges::sort(phi);
  const Index draws = extrema_.size();
  regions.q_outer = psi[quantile_rank(settings.alpha(), draws) - 1];
  regions.q_inner = phi[quantile_rank(1 - settings.alpha(), draws) - 1];

  const double failure_weight = (1 - settings.confidence) / settings.alpha() / static_cast<double>(draws);
  regions.inner.clear();
  regions.outer.clear();
  regions.confidence.clear();
  for (const double score : regions.score) {
    const bool inner = score > regions.q_inner;
    const bool outer = score >= regions.q_outer;
    // The draws in which a region that ended at this site would fail.
    const Index failures = inner ? phi.end() - std::ranges::lower_bound(phi, score)
                                 : std::ranges::upper_bound(psi, score) - psi.begin();
    regions.inner.push_back(inner);
    regions.outer.push_back(outer);
    regions.confidence.push_back(inner || !outer ? 1 - failure_weight * static_cast<double>(failures) : 0);
  }
}

}  // namespace brink::uq
