#include "brink/emulator.hpp"

#include <numeric>
#include <set>

#include "devices.hpp"
#include "emulator/global_fit.hpp"
#include "emulator/local_gp.hpp"
#include "errors.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Emulator);

Table outputs_of(const Table& inputs) {
  Table outputs{.names = {"wave", "bowl"}};
  for (Index i = 0; i < inputs.rows(); ++i) {
    outputs.values.push_back(std::sin(7 * inputs.at(i, 0)) * std::cos(2 * inputs.at(i, 1)));
    outputs.values.push_back(square(inputs.at(i, 0) - 0.4) + std::sin(3 * inputs.at(i, 1)));
  }
  return outputs;
}

/// The plain GP on given rows, by dense algebra.
class DenseGp {
 public:
  DenseGp(Table design, std::vector<double> theta, double nugget)
      : design_(std::move(design)),
        theta_(std::move(theta)),
        nugget_(nugget),
        system_(design_.rows(),
                [&](Index i, Index j) { return correlation(j, design_.row(i)) + (i == j ? nugget : 0); }) {}

  [[nodiscard]] double mean(std::span<const double> site, std::span<const double> y) const {
    return system_.form(correlations(site), y);
  }
  [[nodiscard]] double variance(std::span<const double> site) const {
    return 1 + nugget_ - mean(site, correlations(site));
  }
  [[nodiscard]] double psi(std::span<const double> y) const { return system_.form(y, y); }
  [[nodiscard]] double log_likelihood(std::span<const double> y) const {
    return -(static_cast<double>(y.size()) * std::log(psi(y)) + system_.log_determinant()) / 2;
  }

 private:
  [[nodiscard]] double correlation(Index i, std::span<const double> point) const {
    double exponent = 0;
    for (Index d = 0; d < design_.columns(); ++d)
      exponent += square(design_.at(i, d) - point[d]) / theta_[d % theta_.size()];
    return std::exp(-exponent);
  }
  [[nodiscard]] std::vector<double> correlations(std::span<const double> point) const {
    std::vector<double> k(design_.rows());
    for (Index i = 0; i < design_.rows(); ++i) k[i] = correlation(i, point);
    return k;
  }

  Table design_;
  std::vector<double> theta_;
  double nugget_;
  DenseSystem system_;
};

TEST_P(Emulator, AlcAddsTheRowThatMostReducesTheVariance) {
  const Table inputs = random_points(60, 2, 1);
  const Table site = random_points(1, 2, 2);
  const EmulatorSettings settings{.preprocess = Preprocess::none,
                                  .start = 2,
                                  .size = 12,
                                  .theta = {0.05, 0.2},
                                  .nugget = 1e-3,
                                  .fit = ThetaFit::none,
                                  .save_designs = true};
  const std::vector<Index> design = emulate(inputs, outputs_of(inputs), site, settings, execution()).designs;
  for (int j = settings.start; j < settings.size; ++j) {
    std::vector<double> variances(inputs.rows(), HUGE_VAL);
    for (Index row = 0; row < inputs.rows(); ++row) {
      std::vector<Index> trial(design.begin(), design.begin() + j);
      if (std::ranges::count(trial, row) > 0) continue;
      trial.push_back(row);
      variances[row] = DenseGp(inputs.select_rows(trial), settings.theta, 1e-3).variance(site.row(0));
    }
    EXPECT_EQ(design[j], std::ranges::min_element(variances) - variances.begin()) << "point " << j;
  }
}

TEST_P(Emulator, PredictsStudentsTForEachOutput) {
  const Table inputs = random_points(10, 2, 3);
  const Table outputs = outputs_of(inputs);
  const Table site = random_points(1, 2, 4);
  const Emulation result = emulate(
      inputs, outputs, site,
      {.preprocess = Preprocess::none, .theta = {0.3}, .nugget = 1e-4, .fit = ThetaFit::none}, execution());
  const DenseGp gp(inputs, {0.3}, 1e-4);
  for (Index o = 0; o < 2; ++o) {
    const double psi_v = gp.psi(outputs.column(o)) * gp.variance(site.row(0));
    EXPECT_NEAR(result.mean.at(0, o), gp.mean(site.row(0), outputs.column(o)), 1e-11);
    EXPECT_NEAR(result.sd.at(0, o), std::sqrt(psi_v / 8), 1e-11);
    EXPECT_NEAR((result.upper.at(0, o) - result.lower.at(0, o)) / 2 / std::sqrt(psi_v / 10), 2.228139,
                1e-6);  // t, 10 degrees
  }
}

TEST_P(Emulator, TheFitEndsAtAMaximumWithinItsBounds) {
  const Table inputs = random_points(30, 2, 5);
  const Table outputs = outputs_of(inputs);
  const auto posterior = [&](const std::vector<double>& theta) {
    const DenseGp gp(inputs, theta, 1e-4);
    double value = gp.log_likelihood(outputs.column(0)) + gp.log_likelihood(outputs.column(1));
    for (const double t : theta) value += 0.5 * std::log(t) - 0.2 * t;
    return value;
  };
  for (const std::vector<double>& start : {std::vector{0.02}, std::vector{5.0}, std::vector{0.1, 0.1}}) {
    for (const double upper : {20.0, 0.4}) {
      const EmulatorSettings settings{.preprocess = Preprocess::none,
                                      .theta = start,
                                      .theta_bounds = ThetaBounds{.lower = 0.01, .upper = upper},
                                      .theta_prior = ThetaPrior{.shape = 1.5, .rate = 0.2}};
      const std::vector<double> fitted =
          emulate(inputs, outputs, random_points(1, 2, 6), settings, execution()).theta.values;
      for (std::size_t d = 0; d < fitted.size(); ++d) {
        EXPECT_LE(fitted[d], upper);
        for (const double factor : {0.999, 1.001}) {
          std::vector<double> moved = fitted;
          moved[d] *= factor;
          EXPECT_TRUE(moved[d] > upper || posterior(moved) < posterior(fitted))
              << "theta " << d << " is " << fitted[d];
        }
      }
    }
  }
}

TEST_P(Emulator, TheLowerRowWinsATie) {
  // Rows 0 to 599 alternate between -1 and 1, and the last two are nearer.
  Table inputs{.names = {"x"}};
  for (int i = 0; i < 600; ++i) inputs.values.push_back(i % 2 == 0 ? -1 : 1);
  inputs.values.insert(inputs.values.end(), {0.5, 0.25});
  const EmulatorSettings settings{.preprocess = Preprocess::none,
                                  .method = DesignMethod::nn,
                                  .size = 5,
                                  .fit = ThetaFit::none,
                                  .save_designs = true};
  EXPECT_THAT(emulate(inputs, inputs, {.names = {"x"}, .values = {0}}, settings, execution()).designs,
              ::testing::ElementsAre(601, 600, 0, 1, 2));
}

TEST_P(Emulator, RepeatedRowsAndZeroOutputsGiveFiniteAnswers) {
  Table inputs = random_points(40, 2, 7);
  const std::vector<double> once = inputs.values;
  inputs.values.insert(inputs.values.end(), once.begin(), once.end());
  Table outputs = outputs_of(inputs);
  for (Index i = 0; i < outputs.rows(); ++i) outputs.at(i, 1) = 0;
  const Emulation result =
      emulate(inputs, outputs, inputs, {.preprocess = Preprocess::none, .nugget = 0}, execution());
  EXPECT_LT(largest_difference(result.mean.values, outputs.values), 1e-4);
}

TEST_P(Emulator, TheNeighboursAreThoseOfAFullSort) {
  // Three levels of boxes; coordinates on a lattice, so that many distances tie; and one ignored input.
  Table inputs = random_points(40'000, 4, 11);
  for (double& value : inputs.values) value = std::floor(32 * value);
  Table sites = random_points(6, 4, 12);
  for (double& value : sites.values) value = std::floor(48 * value) - 8;
  const EmulatorSettings settings{.preprocess = Preprocess::none,
                                  .method = DesignMethod::nn,
                                  .size = 200,
                                  .input_scales = {1, 0, 4, 0.5},
                                  .theta = {9},
                                  .fit = ThetaFit::none,
                                  .save_designs = true};
  std::vector<Index> expected;
  for (Index site = 0; site < sites.rows(); ++site) {
    std::vector<Index> rows(inputs.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {}, [&](Index row) {
      const auto offset = [&](int d) { return inputs.at(row, d) - sites.at(site, d); };
      return std::pair(square(offset(0)) + square(offset(2) / 4) + square(2 * offset(3)), row);
    });
    expected.insert(expected.end(), rows.begin(), rows.begin() + settings.size);
  }
  EXPECT_EQ(emulate(inputs, outputs_of(inputs), sites, settings, execution()).designs, expected);
}

TEST_P(Emulator, TheLargestPromisedSizesAgreeWithDenseAlgebra) {
  const Table inputs = random_points(21'000, 32, 13);
  const Table outputs = outputs_of(inputs);
  const Table site = random_points(1, 32, 14);
  const Emulation result = emulate(inputs, outputs, site,
                                   {.preprocess = Preprocess::none,
                                    .size = 512,
                                    .candidates = 20'000,
                                    .theta = {4},
                                    .fit = ThetaFit::none,
                                    .save_designs = true},
                                   execution());
  EXPECT_EQ(std::set(result.designs.begin(), result.designs.end()).size(), 512U);
  const DenseGp gp(inputs.select_rows(result.designs), {4}, 1e-4);
  EXPECT_NEAR(result.mean.at(0, 1), gp.mean(site.row(0), outputs.select_rows(result.designs).column(1)),
              1e-10);
}

TEST_P(Emulator, AFailedFitFallsBackAndLeavesTheOtherSitesAlone) {
  // Without a nugget, the design at 0 is singular. resolve() would not allow that.
  const Table inputs{.names = {"x"}, .values = {0, 0, 0.5, 10, 10.4, 11}};
  const Table outputs{.names = {"y"}, .values = {1, 1, 2, 5, 6, 4}};
  const EmulatorSettings settings{.preprocess = Preprocess::none,
                                  .method = DesignMethod::nn,
                                  .size = 3,
                                  .input_scales = {1},
                                  .theta = {0.7},
                                  .theta_bounds = ThetaBounds{.lower = 0.01, .upper = 10},
                                  .nugget = 0};
  const auto queue = make_queue(device());
  const emulator::LocalGp model(inputs, outputs, {inputs, settings.input_scales}, settings, *queue);
  const emulator::SiteResults results = model.solve({.sites = std::array{0.0, 10.4}});
  EXPECT_EQ(results.failed_fits, 1);
  EXPECT_DOUBLE_EQ(results.theta[0], 0.7);
  EXPECT_GT(std::abs(results.theta[1] - 0.7), 0.1);
  EXPECT_LT(largest_difference(results.mean, std::array{1.0, 6.0}), 1e-8);
}

TEST(EmulatorSettings, DefaultsComeFromTheSquaredDistances) {
  const EmulatorSettings settings =
      resolve({.preprocess = Preprocess::none}, {.names = {"x"}, .values = {0, 1, 3, 3}});
  EXPECT_EQ(settings.theta, std::vector{1.0});
  EXPECT_EQ(settings.theta_bounds.value_or(ThetaBounds{}).lower, 0.5);
  EXPECT_EQ(settings.theta_bounds.value_or(ThetaBounds{}).upper, 9);
  EXPECT_EQ(settings.size, 4);
  EXPECT_THAT(error_of([] { return resolve({.theta = {1, 2}}, random_points(9, 3, 1)); }),
              HasSubstr("each of the 3 inputs"));
}

TEST(GlobalFit, RecoversTheLengthscalesAndNuggetOfSimulatedOutputs) {
  // The Gram matrix of very many draws from a GP is proportional to its covariance.
  const Table inputs = random_points(50, 2, 8);
  std::vector<double> gram;
  for (Index i = 0; i < 50; ++i) {
    for (Index j = 0; j < 50; ++j) {
      const double exponent =
          square(inputs.at(i, 0) - inputs.at(j, 0)) / 0.1 + square(inputs.at(i, 1) - inputs.at(j, 1)) / 2;
      gram.push_back(7 * (std::exp(-exponent) + (i == j ? 0.01 : 0)));
    }
  }
  const emulator::GlobalFit fit = emulator::fit_globally(inputs, gram);
  EXPECT_NEAR(square(fit.input_scales[0]), 0.1, 0.002);
  EXPECT_NEAR(square(fit.input_scales[1]), 2, 0.04);
  EXPECT_NEAR(fit.nugget, 0.01, 0.0002);
}

using EmulatorOnGpu = NeedsGpu;

TEST_F(EmulatorOnGpu, MatchesTheCpu) {
  const Table inputs = random_points(10'000, 3, 9);
  const Table outputs = outputs_of(inputs);
  // More sites than thread blocks; each size of sweep; clusters of 2 and 8 blocks; a separable fit; nearest
  // neighbours.
  for (auto [count, settings] :
       {std::pair(3000, EmulatorSettings{.size = 15, .candidates = 100}),
        std::pair(40, EmulatorSettings{.size = 61, .candidates = 1500}),
        std::pair(4, EmulatorSettings{.size = 90, .candidates = 9000, .theta = {0.05}}),
        std::pair(2, EmulatorSettings{.size = 200, .candidates = 400, .theta = {0.05}}),
        std::pair(8, EmulatorSettings{.size = 24, .theta = {0.1, 0.2, 0.3}, .stages = 2}),
        std::pair(8, EmulatorSettings{.method = DesignMethod::nn})}) {
    SCOPED_TRACE(settings.size);
    settings.preprocess = Preprocess::none;
    settings.save_designs = true;
    const Table sites = random_points(count, 3, 10);
    const Emulation cpu = emulate(inputs, outputs, sites, settings, on_cpu);
    const Emulation gpu = emulate(inputs, outputs, sites, settings, on_gpu);
    EXPECT_EQ(gpu.designs, cpu.designs);
    EXPECT_LT(largest_difference(gpu.theta.values, cpu.theta.values), 1e-4);
    EXPECT_LT(largest_difference(gpu.mean.values, cpu.mean.values), 1e-6);
    EXPECT_LT(largest_difference(gpu.sd.values, cpu.sd.values), 1e-6);
  }
}

}  // namespace
}  // namespace brink::testing
