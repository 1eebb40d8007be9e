// Which rows a site gets.
#include <numeric>

#include "brink/emulator.hpp"
#include "dense_gp.hpp"
#include "devices.hpp"
#include "errors.hpp"

namespace brink::testing {
namespace {

BRINK_TEST_ON_EACH_DEVICE(Designs);

TEST_P(Designs, AlcAddsTheRowThatMostReducesTheVariance) {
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

TEST_P(Designs, TheLowerRowWinsATie) {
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

TEST_P(Designs, TheNeighboursAreThoseOfAFullSort) {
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

}  // namespace
}  // namespace brink::testing
