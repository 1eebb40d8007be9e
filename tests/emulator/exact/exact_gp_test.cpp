#include "emulator/exact/exact_gp.hpp"

#include <omp.h>

#include "bench/emulator_workloads.hpp"
#include "dense_gp.hpp"
#include "devices.hpp"
#include "errors.hpp"

namespace brink::testing {
namespace {

double rmse_of(const Emulation& result, const Table& truth) {
  double sum = 0;
  for (Index i = 0; i < truth.rows(); ++i) sum += square(result.mean.at(i, 0) - truth.at(i, 0));
  return std::sqrt(sum / static_cast<double>(truth.rows()));
}

double covered_share(const Emulation& result, const Table& truth) {
  double count = 0;
  for (Index i = 0; i < truth.rows(); ++i)
    count += result.lower.at(i, 0) <= truth.at(i, 0) && truth.at(i, 0) <= result.upper.at(i, 0) ? 1 : 0;
  return count / static_cast<double>(truth.rows());
}

template <class Function>
Table tabulated(const Table& inputs, const Function& function) {
  Table outputs{.names = {"f"}};
  for (Index i = 0; i < inputs.rows(); ++i) outputs.values.push_back(function(inputs.row(i)));
  return outputs;
}

BRINK_TEST_ON_EACH_DEVICE(Exact);

TEST_P(Exact, AgreesWithDenseAlgebra) {
  const Table inputs = random_points(230, 3, 3);
  const Table outputs = outputs_of(inputs);
  const Table sites = random_points(9, 3, 4);
  const std::vector theta{0.1, 0.3, 2.0};
  const Emulation result = emulate(inputs, outputs, sites,
                                   {.preprocess = Preprocess::none,
                                    .method = DesignMethod::exact,
                                    .theta = theta,
                                    .nugget = 1e-4,
                                    .fit = ThetaFit::none},
                                   execution());
  const DenseGp gp(inputs, theta, 1e-4);
  for (Index site = 0; site < sites.rows(); ++site) {
    for (Index o = 0; o < 2; ++o) {
      EXPECT_NEAR(result.mean.at(site, o), gp.mean(sites.row(site), outputs.column(o)), 1e-9);
      EXPECT_NEAR(result.sd.at(site, o),
                  std::sqrt(gp.psi(outputs.column(o)) * gp.variance(sites.row(site)) / 228), 1e-9);
    }
  }
}

TEST_P(Exact, LeavesRowsOutAsARefitWould) {
  const Table inputs = random_points(30, 2, 5);
  const Table outputs = outputs_of(inputs);
  const auto queue = make_queue(device());
  const auto blas = make_blas(*queue);
  const emulator::ExactGp gp(inputs, outputs, {.input_scales = {0.3, 0.5}, .nugget = 1e-5}, false, *blas);
  const emulator::SiteResults left_out = gp.leave_out_last(outputs, 4);
  for (Index k = 0; k < 4; ++k) {
    std::vector<Index> others(30);
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, 26 + k);
    const DenseGp refitted(inputs.select_rows(others), {0.09, 0.25}, 1e-5);
    EXPECT_NEAR(left_out.mean[2 * k + 1],
                refitted.mean(inputs.row(26 + k), outputs.select_rows(others).column(1)), 1e-9);
  }
}

TEST_P(Exact, FitsTheLikelihoodsMaximum) {
  const Table inputs = random_points(80, 2, 6);
  Table outputs = outputs_of(inputs).select_columns(std::vector<Index>{0});
  const std::vector<double> noise = normals(80, 7);
  for (Index i = 0; i < 80; ++i) outputs.values[i] += 0.05 * noise[i];
  const EmulatorSettings used =
      emulate(inputs, outputs, inputs, {.method = DesignMethod::exact}, execution()).settings;
  const double mean = mean_of(outputs.values);
  for (double& value : outputs.values) value -= mean;
  const auto likelihood = [&](const std::array<double, 3>& at) {
    return DenseGp(inputs, {square(at[0]), square(at[1])}, at[2]).log_likelihood(outputs.values);
  };
  const std::array fitted{used.input_scales[0], used.input_scales[1], used.nugget.value_or(0)};
  for (int number = 0; number < 3; ++number) {
    for (const double factor : {0.85, 1.15}) {
      std::array moved = fitted;
      moved[number] *= factor;
      EXPECT_LT(likelihood(moved), likelihood(fitted)) << number << ' ' << factor;
    }
  }
}

// scikit-learn's GaussianProcessRegressor, with a lengthscale for each input, reaches 0.0204 on these very
// rows.
TEST_P(Exact, IsChosenForTheBoreholeAndCoversIt) {
  const bench::Sample train = bench::borehole(1000, 1, bench::Units::physical);
  const bench::Sample test = bench::borehole(2000, 2, bench::Units::physical);
  const Emulation result =
      emulate(train.inputs, train.outputs, test.inputs, {.method = DesignMethod::automatic}, execution());
  EXPECT_EQ(result.settings.method, DesignMethod::exact);
  EXPECT_LT(rmse_of(result, test.outputs), 0.0204);
  EXPECT_NEAR(covered_share(result, test.outputs), 0.94, 0.04);
}

TEST_P(Exact, IsPassedOverOnRoughData) {
  const auto step = [](auto x) { return std::sin(3 * x[0]) + (x[0] + x[1] > 1 ? 2 : 0); };
  const Table inputs = random_points(3000, 2, 8);
  const Table sites = random_points(50, 2, 9);
  const Emulation chosen =
      emulate(inputs, tabulated(inputs, step), sites, {.method = DesignMethod::automatic}, execution());
  EXPECT_EQ(chosen.settings.method, DesignMethod::alc);
  EXPECT_EQ(chosen.mean.values, emulate(inputs, tabulated(inputs, step), sites, {}, execution()).mean.values);
}

TEST_P(Exact, ReturnsAConstantAndIgnoresAConstantInput) {
  Table inputs = random_points(40, 3, 10);
  for (Index i = 0; i < inputs.rows(); ++i) inputs.at(i, 2) = 7;
  Table outputs = outputs_of(inputs);
  for (Index i = 0; i < inputs.rows(); ++i) outputs.at(i, 1) = 3;
  const Emulation result = emulate(inputs, outputs, inputs, {.method = DesignMethod::exact}, execution());
  EXPECT_LT(largest_difference(result.mean.values, outputs.values), 1e-3);
  EXPECT_LT(std::ranges::max(result.sd.column(1)), 1e-12);
}

TEST(ExactOnTheCpu, GivesTheSameBitsOnAnyCountOfThreads) {
  const bench::Sample train = bench::borehole(420, 1, bench::Units::coded);
  const int threads = omp_get_max_threads();
  std::vector<std::vector<double>> answers;
  for (const int count : {1, 3}) {
    omp_set_num_threads(count);
    answers.push_back(
        emulate(train.inputs, train.outputs, train.inputs, {.method = DesignMethod::exact}, on_cpu)
            .upper.values);
  }
  omp_set_num_threads(threads);
  EXPECT_EQ(answers[0], answers[1]);
}

TEST_P(Exact, BeatsLocalDesignsOnSmoothWholeFields) {
  const auto field_at = [](std::span<const double> p) {
    std::vector<double> field(20);
    for (int i = 0; i < 20; ++i) field[i] = std::sin(0.3 * i + 2 * p[0] + p[1] * p[2]) + p[3];
    return field;
  };
  const Table parameters = random_points(200, 4, 11);
  std::vector<std::vector<double>> fields(200);
  for (Index run = 0; run < 200; ++run) fields[run] = field_at(parameters.row(run));
  const Table sites = random_points(20, 4, 12);
  const auto worst_error = [&](const FieldEmulation& result) {
    double worst = 0;
    for (Index site = 0; site < sites.rows(); ++site)
      worst = std::max(worst, largest_difference(result.fields[site].mean, field_at(sites.row(site))));
    return worst;
  };
  const FieldEmulation chosen =
      emulate_fields(parameters, fields, sites, DesignMethod::automatic, 50, execution());
  EXPECT_EQ(chosen.method, DesignMethod::exact);
  EXPECT_LT(worst_error(chosen), worst_error(emulate_fields(parameters, fields, sites, 50, execution())) / 2);
}

}  // namespace
}  // namespace brink::testing
