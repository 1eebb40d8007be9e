#include "study/inputs/copula.hpp"

#include <cmath>
#include <numbers>
#include <set>

#include "platform/contains.hpp"
#include "platform/require.hpp"
#include "study/inputs/bell.hpp"

namespace brink::study {
namespace {

Index column_named(const std::string& name, const std::vector<UncertainParameter>& uncertain) {
  const auto found = std::ranges::find(uncertain, name, &UncertainParameter::name);
  require(found != uncertain.end(), "'{}' is not one of the uncertain inputs", name);
  const Distribution& own = found->distribution;
  require(
      own.kind != Distribution::Kind::choice,
      "{} is a choice, whose values have no ranks; give it and what it goes with as samples from one table",
      name);
  const auto shares_rows = [&](const UncertainParameter& other) {
    return other.name != name && !own.table.empty() && other.distribution.table == own.table;
  };
  require(std::ranges::none_of(uncertain, shares_rows),
          "{} shares its table's rows with another input, which settle how it varies; take what it goes with "
          "from that table too, or mark its samples as independent",
          name);
  return found - uncertain.begin();
}

}  // namespace

Copula::Copula(const StudySettings& settings) {
  std::set<Index> columns;
  for (const auto& [first, second, value] : settings.correlations) {
    std::array pair{column_named(first, settings.uncertain), column_named(second, settings.uncertain)};
    std::ranges::sort(pair);
    require(pair[0] != pair[1], "{} is correlated with itself", first);
    require(!contains(pairs_, pair), "{} and {} have two correlations", first, second);
    require(
        std::abs(value) < 1,
        "the correlation of {} and {} must lie between -1 and 1; if one follows from the other, define it "
        "so",
        first, second);
    pairs_.push_back(pair);
    columns.insert(pair.begin(), pair.end());
  }
  columns_.assign(columns.begin(), columns.end());
  factor_ = SmallCholesky(std::ssize(columns_), 0);
  for (Index n = 0; n < factor_.order(); ++n) factor_(n, n) = 1;
  const auto place_of = [&](Index column) { return std::ranges::find(columns_, column) - columns_.begin(); };
  // Normal variables with this correlation have the given one between their ranks.
  for (std::size_t n = 0; n < pairs_.size(); ++n)
    factor_(place_of(pairs_[n][1]), place_of(pairs_[n][0])) =
        2 * std::sin(std::numbers::pi / 6 * settings.correlations[n].value);
  require(factor_.factorise(),
          "no inputs can have all of these correlations at once. A pair that is not listed has none, so two "
          "inputs that both follow a third closely need one too");
}

void Copula::apply(Table& probabilities, Index row) const {
  std::vector<double> scores;
  for (const Index column : columns_) {
    const Index n = std::ssize(scores);
    scores.push_back(normal_quantile(probabilities.at(row, column)));
    double mixed = 0;
    for (Index k = 0; k <= n; ++k) mixed += factor_(n, k) * scores[k];
    probabilities.at(row, column) = std::erfc(-mixed / std::numbers::sqrt2) / 2;
  }
}

}  // namespace brink::study
