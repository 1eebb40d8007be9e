// Whether a study's indices, chances and quantiles lie within the ranges that it states.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bench/bench.hpp"
#include "bench/known_functions.hpp"
#include "study/analyse/analysis.hpp"
#include "study/analyse/scalars.hpp"

namespace brink::bench {
namespace {

constexpr std::array tried_chances{0.5, 0.1, 0.01};

StudySettings study_of(const KnownFunction& function, std::uint64_t seed) {
  StudySettings settings{.seed = seed, .correlations = function.correlations};
  for (const Distribution& input : function.inputs)
    settings.uncertain.push_back({fmt::format("x{}", settings.uncertain.size()), input});
  return settings;
}

/// From the function itself, at random points.
class TrueStatistics {
 public:
  TrueStatistics(const KnownFunction& function, Index count) {
    const study::ParameterSpace space(study_of(function, 0));
    const auto values_at = [&](const Table& points) {
      std::vector<double> values(count);
#pragma omp parallel for
      for (Index i = 0; i < count; ++i) values[i] = function.at(space.parameters_at(points.row(i)));
      return values;
    };
    const Random random{.use = RandomUse::benchmark_data};
    const Table a = space.sample(count, random);
    const Table b = space.sample(count, random, count);
    const std::vector<double> at_a = values_at(a);
    const std::vector<double> at_b = values_at(b);
    const auto half_mean_square = [&](const std::vector<double>& one, const std::vector<double>& other) {
      return std::transform_reduce(one.begin(), one.end(), other.begin(), 0.0, std::plus(),
                                   [](double x, double y) { return square(x - y); }) /
             static_cast<double>(2 * count);
    };
    const double mean = std::reduce(at_b.begin(), at_b.end()) / static_cast<double>(count);
    const double variance = half_mean_square(at_a, at_b) + square(function.noise_sd);
    for (const std::vector<Index>& group : space.groups()) {
      Table mixed = a;
      for (Index i = 0; i < count; ++i) {
        for (const Index d : group) mixed.at(i, d) = b.at(i, d);
      }
      const std::vector<double> at_mixed = values_at(mixed);
      double alone = 0;
      for (Index i = 0; i < count; ++i) alone += (at_b[i] - mean) * (at_mixed[i] - at_a[i]);
      indices.push_back({.first = alone / static_cast<double>(count) / variance,
                         .total = half_mean_square(at_a, at_mixed) / variance});
    }
    ascending_ = Random{.use = RandomUse::synthetic_noise}.normal_column(count, 0);
    for (Index i = 0; i < count; ++i) ascending_[i] = at_a[i] + function.noise_sd * ascending_[i];
    std::ranges::sort(ascending_);
  }

  [[nodiscard]] double quantile(double p) const {
    return ascending_[static_cast<std::size_t>(p * static_cast<double>(ascending_.size()))];
  }

  std::vector<Sensitivity> indices;

 private:
  std::vector<double> ascending_;
};

/// How many figures were within their ranges, and how wide those were.
struct Holding {
  Index tried = 0;
  Index held = 0;
  double widths = 0;

  void add(double truth, double low, double high) {
    ++tried;
    held += low <= truth && truth <= high ? 1 : 0;
    widths += high - low;
  }
  [[nodiscard]] Cell share() const {
    return tried > 0 ? Cell(fmt::format("{} of {}", held, tried)) : Cell("");
  }
  [[nodiscard]] Cell half_width() const {
    return tried > 0 ? Cell(fmt::format("{:.3f}", widths / static_cast<double>(2 * tried))) : Cell("");
  }
};

struct Holdings {
  Index withheld = 0;
  Holding indices;
  Holding chances;
  Holding quantiles;

  void add_all_but_the_chance(const study::ScalarDistribution& found, const TrueStatistics& truth) {
    withheld += found.attribution.note.empty() ? 0 : 1;
    for (std::size_t n = 0; n < truth.indices.size() && found.attribution.note.empty(); ++n) {
      const Sensitivity& own = found.attribution.indices[n];
      indices.add(truth.indices[n].first, own.first - own.first_error, own.first + own.first_error);
      indices.add(truth.indices[n].total, own.total - own.total_error, own.total + own.total_error);
    }
    for (std::size_t n = 0; n < found.quantiles.size(); ++n)
      quantiles.add(truth.quantile(study::scalar_probabilities[n]), found.quantiles[n].low,
                    found.quantiles[n].high);
  }
  [[nodiscard]] std::vector<Cell> row(const char* name, const char* kind) const {
    return {name,
            kind,
            withheld,
            indices.share(),
            indices.half_width(),
            chances.share(),
            chances.half_width(),
            quantiles.share()};
  }
};

constexpr Grid line{.cells = {200, 1, 1}};

std::vector<double> along_the_line(const KnownField& field, std::span<const double> inputs) {
  std::vector<double> values(line.size());
  for (Index cell = 0; cell < line.size(); ++cell)
    values[cell] = field.at(inputs, line.centre({cell, 0, 0})[0]);
  return values;
}

/// Of passing 1.
std::vector<double> true_chances(const KnownField& field, Index count) {
  const study::ParameterSpace space(study_of({.inputs = field.inputs}, 0));
  const Table points = space.sample(count, {.use = RandomUse::benchmark_data});
  std::vector<double> chances(line.size());
  for (Index i = 0; i < count; ++i) {
    const std::vector<double> values = along_the_line(field, space.parameters_at(points.row(i)));
    for (Index cell = 0; cell < line.size(); ++cell)
      chances[cell] += values[cell] >= 1 ? 1 / static_cast<double>(count) : 0;
  }
  return chances;
}

StudyResult study_field(const KnownField& field, Index runs, std::uint64_t seed, const Execution& execution) {
  StudySettings settings = study_of({.inputs = field.inputs}, seed);
  settings.regions.threshold = 1;
  settings.regions.seed = seed;
  settings.validation_runs = runs == settings.runs ? settings.validation_runs : runs / 4;
  settings.runs = runs;
  study::Ensemble ensemble = study::plan_ensemble(settings);
  ensemble.sites.grid = line;
  for (const Member& member : ensemble.members)
    ensemble.fields[member.number] = along_the_line(field, member.parameters);
  return study::analyse({std::move(ensemble)}, settings, execution);
}

/// Of the cells whose chance is between 0.1% and 99.9%.
Result cell_chances(const Settings& settings, std::uint64_t seeds) {
  Result table{.name = "cell_chances",
               .caption =
                   "Undecided cells whose chance lies within its stated range, the ranges' mean half-width, "
                   "and the chances' mean error",
               .columns = {"field", "runs", "chances", "chance_error", "true_error"}};
  for (const KnownField& field : known_fields()) {
    const std::vector<double> truth = true_chances(field, settings.quick ? 2000 : 200'000);
    for (const Index runs : {32, 128}) {
      Holding chances;
      double errors = 0;
      for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        const StudyResult found = study_field(field, runs, seed, settings.execution);
        for (std::size_t cell = 0; cell < truth.size(); ++cell) {
          if (std::abs(truth[cell] - 0.5) > 0.499) continue;
          chances.add(truth[cell], found.low_probability[cell], found.high_probability[cell]);
          errors += std::abs(found.regions.probability[cell] - truth[cell]);
        }
      }
      table.rows.push_back({field.name, runs, chances.share(), chances.half_width(),
                            errors / static_cast<double>(chances.tried)});
    }
  }
  return table;
}

Result scalar_statistics(const Settings& settings, std::uint64_t seeds) {
  Result table{
      .name = "statistics",
      .caption = fmt::format("A scalar's figures that lie within their stated ranges, over {} seeds of the "
                             "default runs, and the ranges' mean half-widths",
                             seeds),
      .columns = {"function", "kind", "withheld", "indices", "index_error", "chances", "chance_error",
                  "quantiles"}};
  Holdings of_all;
  for (const KnownFunction& function : known_functions()) {
    const TrueStatistics truth(function, settings.quick ? 20'000 : 1'000'000);
    Holdings own;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
      const StudySettings study = study_of(function, seed);
      const study::Ensemble ensemble = study::plan_ensemble(study);
      std::vector<double> values =
          Random{.seed = seed, .use = RandomUse::sensor_noise}.normal_column(ensemble.points.rows(), 0);
      for (const Member& member : ensemble.members)
        values[member.number] = function.at(member.parameters) + function.noise_sd * values[member.number];
      for (const double chance : std::span(tried_chances).first(settings.quick ? 1 : tried_chances.size())) {
        const study::ScalarDistribution found = study::distribution_of(
            {.values = {.own = values}, .limit = RegionSettings{.threshold = truth.quantile(1 - chance)}},
            ensemble, study, settings.execution);
        for (Holdings* const tally : {&own, &of_all}) {
          tally->chances.add(chance, found.chance.low, found.chance.high);
          if (chance == tried_chances.front()) tally->add_all_but_the_chance(found, truth);
        }
      }
    }
    table.rows.push_back(own.row(function.name, function.kind));
  }
  table.rows.push_back(of_all.row("all", ""));
  return table;
}

}  // namespace

Results statistics(const Settings& settings) {
  const std::uint64_t seeds = settings.quick ? 1 : 10;
  // The ranks are those of the program, and only its root is here.
  const Settings alone{
      .execution = {.device = settings.execution.device, .on_progress = settings.execution.on_progress},
      .quick = settings.quick};
  return {scalar_statistics(alone, seeds), cell_chances(alone, seeds)};
}

}  // namespace brink::bench
