#include "study/inputs/member_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "platform/linalg/small_cholesky.hpp"

namespace brink::study {
namespace {

/// Shifts and scales the columns of both tables, so that the first one's have mean 0 and variance 1.
void standardise(Table& likely, Table& runs) {
  const auto count = static_cast<double>(likely.rows());
  for (Index k = 0; k < likely.columns(); ++k) {
    const std::vector<double> column = likely.column(k);
    const double mean = std::reduce(column.begin(), column.end()) / count;
    double variance = 0;
    for (const double value : column) variance += square(value - mean) / count;
    const double factor = variance > 1e-20 ? 1 / std::sqrt(variance) : 0;
    for (Table* const table : {&likely, &runs}) {
      for (Index i = 0; i < table->rows(); ++i) table->at(i, k) = (table->at(i, k) - mean) * factor;
    }
  }
}

/// Each input, its square, and its products with the next few on which it depends.
Table moments_of(const Table& points, const ParameterSpace& space) {
  constexpr std::size_t most_partners = 4;
  std::vector<double> values;
  for (Index i = 0; i < points.rows(); ++i) {
    for (const std::vector<Index>& group : space.groups()) {
      if (!std::ranges::binary_search(space.smooth_columns(), group.front())) continue;
      for (std::size_t a = 0; a < group.size(); ++a) {
        values.push_back(points.at(i, group[a]));
        for (std::size_t b = a; b < std::min(group.size(), a + 1 + most_partners); ++b)
          values.push_back(points.at(i, group[a]) * points.at(i, group[b]));
      }
    }
  }
  return {.names = std::vector<std::string>(values.size() / std::max<Index>(points.rows(), 1)),
          .values = std::move(values)};
}

/// Weights in proportion to exp(λ·m), where λ minimises log Σ exp(λ·m) + ridge |λ|²/2. That brings the
/// weighted moments m near to 0, and the ridge keeps few runs from being forced there.
class Balance {
 public:
  explicit Balance(Table moments)
      : moments_(std::move(moments)),
        ridge_(1 / static_cast<double>(moments_.rows())),
        weights_(moments_.rows()) {}

  std::vector<double> solve() {
    std::vector<double> multipliers(moments_.columns());
    double loss = weigh(multipliers);
    for (int iteration = 0; iteration < 50; ++iteration) {
      const std::vector<double> step = newton_step(multipliers);
      std::vector<double> trial(step.size());
      const double before = loss;
      for (int halvings = 0; halvings < 30; ++halvings) {
        for (std::size_t k = 0; k < step.size(); ++k)
          trial[k] = multipliers[k] - std::ldexp(step[k], -halvings);
        loss = weigh(trial);
        if (loss <= before) break;
      }
      multipliers = trial;
      if (before - loss < 1e-8) break;
    }
    return weights_;
  }

 private:
  /// Sets the weights, and returns what is minimised.
  double weigh(const std::vector<double>& multipliers) {
    const auto times = [&](std::span<const double> row) {
      return std::inner_product(row.begin(), row.end(), multipliers.begin(), 0.0);
    };
    for (Index i = 0; i < std::ssize(weights_); ++i) weights_[i] = times(moments_.row(i));
    const double largest = std::ranges::max(weights_);
    double sum = 0;
    for (double& weight : weights_) sum += weight = std::exp(weight - largest);
    for (double& weight : weights_) weight /= sum;
    return largest + std::log(sum) + ridge_ * times(multipliers) / 2;
  }

  [[nodiscard]] std::vector<double> newton_step(const std::vector<double>& multipliers) const {
    const Index size = moments_.columns();
    std::vector<double> slope(size);
    for (Index i = 0; i < moments_.rows(); ++i) {
      for (Index k = 0; k < size; ++k) slope[k] += weights_[i] * moments_.at(i, k);
    }
    SmallCholesky curvature(size, 0);
    for (Index i = 0; i < moments_.rows(); ++i) {
      const std::span<const double> row = moments_.row(i);
      for (Index k = 0; k < size; ++k) {
        for (Index j = k; j < size; ++j)
          curvature(j, k) += weights_[i] * (row[k] - slope[k]) * (row[j] - slope[j]);
      }
    }
    for (Index k = 0; k < size; ++k) {
      curvature(k, k) += ridge_;
      slope[k] += ridge_ * multipliers[k];
    }
    if (!curvature.factorise()) return std::vector<double>(size);
    curvature.solve(slope);
    curvature.solve_transposed(slope);
    return slope;
  }

  Table moments_;
  double ridge_;
  std::vector<double> weights_;
};

}  // namespace

std::vector<double> member_weights(const ParameterSpace& space, const Table& points, Index doubtful) {
  Table likely = space.paired_samples(2048, 1).first;
  Table runs = points;
  standardise(likely, runs);
  likely = moments_of(likely, space);
  runs = moments_of(runs, space);
  standardise(likely, runs);

  const auto is_impossible = [&](Index row) {
    return !std::ranges::all_of(space.smooth_columns(),
                                [&](Index d) { return space.is_within_bounds(d, points.at(row, d)); });
  };
  std::vector<double> weights(points.rows());
  std::vector<std::vector<Index>> combinations = space.choices().split(points);
  for (Index combination = 0; combination < std::ssize(combinations); ++combination) {
    std::vector<Index>& rows = combinations[combination];
    const auto first_sure = std::ranges::lower_bound(rows, doubtful);
    if (rows.end() - first_sure >= space.fewest_runs_each()) rows.erase(rows.begin(), first_sure);
    if (!std::ranges::all_of(rows, is_impossible)) std::erase_if(rows, is_impossible);
    const std::vector<double> own = runs.columns() > 0
                                        ? Balance(runs.select_rows(rows)).solve()
                                        : std::vector(rows.size(), 1 / static_cast<double>(rows.size()));
    for (std::size_t n = 0; n < rows.size(); ++n)
      weights[rows[n]] = space.choices().chance(combination) * own[n];
  }
  return weights;
}

std::vector<double> relative_likelihoods(const ParameterSpace& space, const Table& points) {
  std::vector<double> weights = member_weights(space, points);
  const std::vector<std::vector<Index>> combinations = space.choices().split(points);
  for (Index combination = 0; combination < std::ssize(combinations); ++combination) {
    const double mean =
        space.choices().chance(combination) / static_cast<double>(combinations[combination].size());
    for (const Index row : combinations[combination]) weights[row] = std::min(1.0, weights[row] / mean);
  }
  return weights;
}

double effective_count(std::span<const double> weights) {
  return 1 / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

}  // namespace brink::study
