// The default settings, on awkward data.
#include "bench/emulator_workloads.hpp"
#include "brink/emulator.hpp"
#include "devices.hpp"
#include "errors.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

using bench::Sample;

BRINK_TEST_ON_EACH_DEVICE(Defaults);

struct Score {
  double rmse = 0;
  double coverage = 0;
};

Score score(const Emulation& result, const std::vector<double>& truth) {
  Score sums;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    sums.rmse += square(result.mean.values[i] - truth[i]);
    sums.coverage += result.lower.values[i] <= truth[i] && truth[i] <= result.upper.values[i] ? 1 : 0;
  }
  const auto count = static_cast<double>(truth.size());
  return {.rmse = std::sqrt(sums.rmse / count), .coverage = sums.coverage / count};
}

Score score(const Sample& train, const Sample& test, const Execution& execution) {
  return score(emulate(train.inputs, train.outputs, test.inputs, {}, execution), test.outputs.values);
}

Sample wave(Table inputs, double noise_sd = 0, std::uint64_t seed = 1) {
  Sample sample{.inputs = std::move(inputs), .outputs = {.names = {"y"}}};
  sample.outputs.values = normals(sample.inputs.rows(), seed);
  for (Index i = 0; i < sample.inputs.rows(); ++i) {
    sample.outputs.at(i, 0) = noise_sd * sample.outputs.at(i, 0) +
                              std::sin(7 * sample.inputs.at(i, 0)) * std::cos(4 * sample.inputs.at(i, 1));
  }
  return sample;
}

Table repeated(Table table, int times) {
  const std::vector<double> once = table.values;
  for (int i = 1; i < times; ++i) table.values.insert(table.values.end(), once.begin(), once.end());
  return table;
}

TEST_P(Defaults, PredictTheBoreholeInItsPhysicalUnits) {
  const Score found = score(bench::borehole(8000, 1, bench::Units::physical),
                            bench::borehole(4000, 2, bench::Units::physical), execution());
  EXPECT_LT(found.rmse, 0.037);
  EXPECT_NEAR(found.coverage, 0.95, 0.02);
}

TEST_P(Defaults, CoverNewNoisyValuesAndAverageTheNoiseAway) {
  const Sample train = wave(random_points(3000, 2, 1), 0.1, 11);
  const Table sites = random_points(2000, 2, 2);
  const Emulation result = emulate(train.inputs, train.outputs, sites, {}, execution());
  EXPECT_NEAR(score(result, wave(sites, 0.1, 12).outputs.values).coverage, 0.95, 0.02);
  EXPECT_LT(score(result, wave(sites).outputs.values).rmse, 0.03);
  EXPECT_NEAR(median_of(result.sd.values), 0.1, 0.01);
}

TEST_P(Defaults, DoNotDependOnUnitsOrOffsets) {
  Sample train = wave(random_points(300, 2, 3), 0.001, 13);
  Sample test = wave(random_points(200, 2, 4));
  const double plain = score(train, test, execution()).rmse;
  for (Sample* sample : {&train, &test}) {
    for (double& value : sample->outputs.values) value += 1e6;
    for (Index i = 0; i < sample->inputs.rows(); ++i) sample->inputs.at(i, 1) *= 1000;
  }
  EXPECT_LT(plain, 0.002);
  EXPECT_NEAR(score(train, test, execution()).rmse / plain, 1, 0.02);
}

TEST_P(Defaults, FindARidgeBetweenTheLinesOfAGrid) {
  const Score found =
      score(bench::ridge_on_grid({117, 36, 9}), bench::ridge_on_grid({50, 4, 2}), execution());
  EXPECT_LT(found.rmse, 1e-4);
  EXPECT_GT(found.coverage, 0.93);
}

TEST_P(Defaults, IgnoreExactRepeatsAndAverageDifferingOnes) {
  const Table places = random_points(150, 2, 5);
  const Sample test = wave(random_points(200, 2, 6));
  EXPECT_EQ(score(wave(repeated(places, 4)), test, execution()).rmse,
            score(wave(places), test, execution()).rmse);
  EXPECT_LT(score(wave(repeated(places, 4), 0.1, 14), test, execution()).rmse, 0.06);
}

TEST_P(Defaults, IgnoreAConstantInput) {
  Sample train = wave(random_points(200, 3, 7));
  Sample test = wave(random_points(100, 3, 8));
  for (Sample* sample : {&train, &test}) {
    for (Index i = 0; i < sample->inputs.rows(); ++i) sample->inputs.at(i, 2) = 5;
  }
  const Emulation result = emulate(train.inputs, train.outputs, test.inputs, {}, execution());
  EXPECT_EQ(result.settings.input_scales[2], 0);
  EXPECT_LT(score(result, test.outputs.values).rmse, 1e-3);
  EXPECT_THAT(result.warnings, ::testing::IsEmpty());
}

TEST_P(Defaults, ReturnAConstantOutputExactly) {
  const Table inputs = random_points(200, 2, 9);
  const Emulation result = emulate(inputs, {.names = {"y"}, .values = std::vector(200, 0.1)},
                                   random_points(5, 2, 10), {}, execution());
  EXPECT_EQ(result.mean.values, std::vector(5, 0.1));
  EXPECT_EQ(result.sd.values, std::vector(5, 0.0));
}

TEST_P(Defaults, MakeDoWithFewRowsAndWarnOfFarSites) {
  const Table inputs{.names = {"x"}, .values = {0, 1, 2, 3, 4}};
  const Emulation result = emulate(inputs, {.names = {"y"}, .values = {1, 3, 5, 7, 9}},
                                   {.names = {"x"}, .values = {2.5, 40}}, {}, execution());
  EXPECT_NEAR(result.mean.values[0], 6, 0.01);
  EXPECT_GT(result.sd.values[1], 100 * result.sd.values[0]);
  EXPECT_THAT(result.warnings, ::testing::ElementsAre(HasSubstr("only 5 training rows"),
                                                      HasSubstr("1 of 2 sites lie far outside")));
}

TEST_P(Defaults, ServeMspeToo) {
  const Sample train = wave(random_points(200, 2, 15));
  const Sample test = wave(random_points(20, 2, 16));
  const Emulation result = emulate(train.inputs, train.outputs, test.inputs,
                                   {.method = DesignMethod::mspe, .size = 30}, execution());
  EXPECT_LT(score(result, test.outputs.values).rmse, 1e-3);
  EXPECT_EQ(result.warnings.size(), device() == Device::gpu ? 1U : 0U);
}

TEST_P(Defaults, PredictWholeFieldsWithinTheirIntervals) {
  const auto field_at = [](std::span<const double> p) {
    std::vector<double> field{7};  // a cell that never changes
    for (int cell = 1; cell < 200; ++cell) field.push_back(p[0] * std::sin(0.05 * cell + 3 * p[1]));
    return field;
  };
  const Table parameters = random_points(70, 2, 17);
  std::vector<std::vector<double>> fields(parameters.rows());
  for (Index run = 0; run < parameters.rows(); ++run) fields[run] = field_at(parameters.row(run));
  const Table sites = random_points(40, 2, 18);
  const FieldEmulation result = emulate_fields(parameters, fields, sites, 50, execution());
  std::vector<double> covered;
  for (Index site = 0; site < sites.rows(); ++site) {
    const PredictedField& predicted = result.fields[site];
    const std::vector<double> truth = field_at(sites.row(site));
    EXPECT_LT(largest_difference(predicted.mean, truth), 2e-3);
    EXPECT_EQ(predicted.upper[0], 7);
    for (int cell = 1; cell < 200; ++cell)
      covered.push_back(predicted.lower[cell] <= truth[cell] && truth[cell] <= predicted.upper[cell] ? 1 : 0);
  }
  EXPECT_NEAR(mean_of(covered), 0.94, 0.055);
}

TEST_P(Defaults, LetNoOutputSpoilAnothersFit) {
  const Table inputs = random_points(120, 4, 1);
  const Table sites = random_points(200, 4, 2);
  Table outputs{.names = {"first", "second"}};
  for (Index i = 0; i < inputs.rows(); ++i) {
    for (const Index d : {0, 2})
      outputs.values.push_back(std::sin(8 * inputs.at(i, d)) * inputs.at(i, d + 1));
  }
  const EmulatorSettings settings{.method = DesignMethod::automatic};
  const Emulation together = emulate(inputs, outputs, sites, settings, execution());
  for (const Index o : {0, 1}) {
    const Emulation alone =
        emulate(inputs, outputs.select_columns(std::array{o}), sites, settings, execution());
    EXPECT_EQ(together.mean.column(o), alone.mean.values);
    EXPECT_EQ(together.upper.column(o), alone.upper.values);
    EXPECT_EQ(together.held_out.mean.column(o), alone.held_out.mean.values);
    EXPECT_EQ(together.output_settings[o].input_scales, alone.settings.input_scales);
  }
  EXPECT_EQ(together.held_out.truth.values, outputs.select_rows(together.held_out.rows).values);
}

TEST(FewRows, StillGetIntervalsThatCoverInNearlyEveryDesign) {
  const Sample test = wave(random_points(500, 2, 99));
  for (const DesignMethod method : {DesignMethod::exact, DesignMethod::alc}) {
    int short_designs = 0;
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
      const Sample train = wave(random_points(20, 2, seed));
      const Emulation result = emulate(train.inputs, train.outputs, test.inputs, {.method = method}, on_cpu);
      short_designs += score(result, test.outputs.values).coverage < 0.85 ? 1 : 0;
    }
    EXPECT_LE(short_designs, 4);
  }
}

}  // namespace
}  // namespace brink::testing
