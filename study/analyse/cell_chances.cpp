#include "study/analyse/cell_chances.hpp"

#include <cfloat>

#include "study/inputs/member_weights.hpp"

namespace brink::study {

MemberCounts::MemberCounts(const Ensemble& ensemble, const ParameterSpace& space,
                           const RegionSettings& limit) {
  const std::vector<std::vector<double>>& fields = ensemble.fields;
  const bool nan_is_solid = ensemble.nan_is_solid;
  std::vector<Index> sound;
  for (Index n = 0; n < std::ssize(fields); ++n) {
    if (!fields[n].empty()) sound.push_back(n);
  }
  const std::vector<double> weights = ensemble.weights_of(sound, space);
  trials_ = effective_count(weights);
  const std::size_t cells = fields[sound.front()].size();
  passing_.resize(cells);
  if (!nan_is_solid) unknown_.resize(cells);
  constexpr std::size_t run = 4096;
#pragma omp parallel for
  for (std::size_t start = 0; start < cells; start += run) {
    for (std::size_t n = 0; n < sound.size(); ++n) {
      const std::vector<double>& field = fields[sound[n]];
      for (std::size_t cell = start; cell < std::min(start + run, cells); ++cell) {
        passing_[cell] += limit.is_passed_by(field[cell]) ? weights[n] : 0;
        if (!nan_is_solid && std::isnan(field[cell])) unknown_[cell] += std::max(weights[n], DBL_MIN);
      }
    }
  }
}

void MemberCounts::reconcile(std::vector<Estimate>& chances) const {
#pragma omp parallel for
  for (std::size_t cell = 0; cell < chances.size(); ++cell) {
    if (std::isnan(chances[cell].value)) continue;
    const Estimate counted = chance_from(passing_[cell], trials_);
    if (is_unknown(cell)) {
      chances[cell] = chance_from(passing_[cell] + unknown_[cell], trials_);
      chances[cell].low = counted.low;
    } else {
      chances[cell] = reconciled(chances[cell], counted);
    }
  }
}

}  // namespace brink::study
