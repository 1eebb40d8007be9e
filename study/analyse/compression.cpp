#include "study/analyse/compression.hpp"

#include <algorithm>

#include "platform/math/order_statistic.hpp"

namespace brink::study {

Compression Compression::of(const Ensemble& ensemble, double limit) {
  constexpr std::size_t members_seen = 8;
  std::vector<double> distances;
  double farthest = 0;
  for (const std::vector<double>& field :
       std::span(ensemble.fields).first(std::min(members_seen, ensemble.fields.size()))) {
    const std::size_t stride = field.size() / 10000 | 1;
    for (std::size_t cell = 0; cell < field.size(); ++cell) {
      if (std::isnan(field[cell])) continue;
      farthest = std::max(farthest, std::abs(field[cell] - limit));
      if (cell % stride == 0) distances.push_back(std::abs(field[cell] - limit));
    }
  }
  if (distances.empty()) return {};
  const double median = median_of(std::move(distances));
  return {.limit = limit, .scale = farthest > 30 * median ? median : 0};
}

std::vector<double> Compression::operator()(std::vector<double> field) const {
  if (!acts()) return field;
#pragma omp parallel for
  for (double& value : field) value = (*this)(value);
  return field;
}

}  // namespace brink::study
