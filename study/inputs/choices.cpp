#include "study/inputs/choices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "platform/require.hpp"

namespace brink::study {

Choices::Choices(const std::vector<UncertainParameter>& uncertain) : chances_{1} {
  for (Index d = 0; d < std::ssize(uncertain); ++d) {
    if (uncertain[d].distribution.kind != Distribution::Kind::choice) continue;
    columns_.push_back(d);
    Distribution& choice = choices_.emplace_back(uncertain[d]).distribution;
    require(combinations() * std::ssize(choice.values) <= most_combinations,
            "the choices have more than {} combinations, and each needs runs of its own; give an input whose "
            "values have an order as samples",
            most_combinations);
    if (choice.weights.empty()) choice.weights.assign(choice.values.size(), 1);
    const double sum = std::reduce(choice.weights.begin(), choice.weights.end());
    std::vector<double> chances;
    for (double& weight : choice.weights) {
      weight /= sum;
      for (const double chance : chances_) chances.push_back(chance * weight);
    }
    chances_ = std::move(chances);
  }
}

Index Choices::combination_at(std::span<const double> point) const {
  Index combination = 0;
  for (std::size_t n = columns_.size(); n-- > 0;)
    combination =
        combination * std::ssize(choices_[n].distribution.values) + std::llround(point[columns_[n]]);
  return combination;
}

std::vector<std::vector<Index>> Choices::split(const Table& points) const {
  std::vector<std::vector<Index>> rows(combinations());
  for (Index row = 0; row < points.rows(); ++row) rows[combination_at(points.row(row))].push_back(row);
  return rows;
}

void Choices::set(Index combination, Table& points, Index row) const {
  for (std::size_t n = 0; n < columns_.size(); ++n) {
    const Index values = std::ssize(choices_[n].distribution.values);
    points.at(row, columns_[n]) = static_cast<double>(combination % values);
    combination /= values;
  }
}

void Choices::draw(Table& points, Index row) const {
  for (std::size_t n = 0; n < columns_.size(); ++n) {
    const std::vector<double>& weights = choices_[n].distribution.weights;
    double& coordinate = points.at(row, columns_[n]);
    std::size_t position = 0;
    while (position + 1 < weights.size() && coordinate >= weights[position])
      coordinate -= weights[position++];
    coordinate = static_cast<double>(position);
  }
}

std::vector<Index> Choices::for_design(Index runs, Index least) const {
  std::vector<Index> order(std::min(runs, least * combinations()));
  for (Index run = 0; run < std::ssize(order); ++run) order[run] = run % combinations();
  std::vector<double> had(combinations(), static_cast<double>(least));
  std::priority_queue<std::pair<double, Index>> claims;
  const auto claim = [&](Index one) { claims.emplace(std::sqrt(chances_[one]) / (had[one] + 0.5), one); };
  for (Index combination = 0; combination < combinations(); ++combination) claim(combination);
  while (std::ssize(order) < runs) {
    ++had[order.emplace_back(claims.top().second)];
    claims.pop();
    claim(order.back());
  }
  return order;
}

std::vector<double> Choices::stratify(Table& points, Index first, Index total) const {
  const Index floor = total / (2 * combinations());
  const auto shared = static_cast<double>(total - floor * combinations());
  std::vector<double> weights;
  double passed = 0;
  for (Index combination = 0, begin = 0; combination < combinations(); ++combination) {
    passed += chances_[combination];
    const Index end = (combination + 1) * floor + std::llround(passed * shared);
    for (Index n = std::max(begin, first); n < std::min(end, first + points.rows()); ++n) {
      set(combination, points, n - first);
      weights.push_back(chances_[combination] / static_cast<double>(end - begin));
    }
    begin = end;
  }
  return weights;
}

std::string Choices::describe(Index combination) const {
  std::string text;
  for (const auto& [name, choice] : choices_) {
    text += fmt::format("{} {} = {:g}", text.empty() ? " with" : " and", name,
                        choice.values[combination % std::ssize(choice.values)]);
    combination /= std::ssize(choice.values);
  }
  return text;
}

}  // namespace brink::study
