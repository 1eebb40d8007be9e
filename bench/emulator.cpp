#include "brink/emulator.hpp"

#include <omp.h>

#include "bench/bench.hpp"
#include "bench/emulator_baseline.hpp"
#include "bench/emulator_workloads.hpp"
#include "bench/fastest.hpp"
#include "platform/linalg/blas.hpp"
#include "platform/require.hpp"
#include "platform/stopwatch.hpp"

namespace brink::bench {
namespace {

struct Score {
  double seconds = 0;
  double mse = 0;
  double coverage = 0;
  DesignMethod method = DesignMethod::alc;
};

Score score(const Sample& train, const Sample& test, const EmulatorSettings& settings,
            const Execution& execution) {
  const Stopwatch stopwatch;
  const Emulation emulation = emulate(train.inputs, train.outputs, test.inputs, settings, execution);
  Score result{.seconds = stopwatch.seconds(), .method = emulation.settings.method};
  const double share = 1 / static_cast<double>(test.inputs.rows());
  for (Index site = 0; site < test.inputs.rows(); ++site) {
    const double truth = test.outputs.values[site];
    result.mse += share * square(emulation.mean.values[site] - truth);
    if (emulation.lower.values[site] <= truth && truth <= emulation.upper.values[site])
      result.coverage += share;
  }
  return result;
}

/// Adds a row for the plain model, which is the paper's, and one with preprocessing.
void measure(const char* name, const Sample& train, const Sample& test, EmulatorSettings settings,
             const Execution& execution, Result& result) {
  for (const Preprocess preprocess : {Preprocess::none, Preprocess::automatic}) {
    settings.preprocess = preprocess;
    const Score found = score(train, test, settings, execution);
    result.rows.push_back({name, preprocess == Preprocess::none ? "none" : "auto", train.inputs.rows(),
                           test.inputs.rows(), Index{settings.size}, Index{settings.candidates},
                           found.seconds, found.mse, found.coverage});
  }
}

Result choice_of_method(const Settings& settings) {
  Result result{.name = "emulator_choice",
                .caption = "What method auto chooses, beside the local GP alone",
                .columns = {"workload", "rows", "chosen", "seconds", "rmse", "coverage", "local_seconds",
                            "local_rmse"}};
  const Execution execution{.device = settings.execution.device,
                            .on_progress = settings.execution.on_progress};
  load_blas(execution.device);
  const auto compare = [&](const char* name, const Sample& train, const Sample& test) {
    const Score local = score(train, test, {}, execution);
    const Score chosen = score(train, test, {.method = DesignMethod::automatic}, execution);
    result.rows.push_back({name, train.inputs.rows(), chosen.method == DesignMethod::exact ? "exact" : "alc",
                           chosen.seconds, std::sqrt(chosen.mse), chosen.coverage, local.seconds,
                           std::sqrt(local.mse)});
  };
  for (const Index rows : settings.quick ? std::vector<Index>{60} : std::vector<Index>{200, 1000, 8000})
    compare("borehole", borehole(rows, 1, Units::coded),
            borehole(settings.quick ? 10 : 8000, 2, Units::coded));
  if (!settings.quick) compare("step", step(8000, 1), step(8000, 2));
  return result;
}

Result workloads(const Settings& settings) {
  Result result{.name = "emulator",
                .caption = "Local GP prediction, from neighbour search to local fit",
                .columns = {"workload", "preprocess", "rows", "sites", "size", "candidates", "seconds", "mse",
                            "coverage"}};
  const Execution execution{.device = settings.execution.device,
                            .on_progress = settings.execution.on_progress};
  if (settings.quick) {
    measure("ridge", ridge_on_grid({13, 9, 3}), ridge_on_grid({5, 4, 3}), {.size = 12, .candidates = 60},
            execution, result);
    return result;
  }
  // A CPU takes only the workloads that it finishes in a minute.
  const bool is_gpu = execution.device == Device::gpu;
  const Sample booster = ridge_on_grid({117, 36, 9});
  emulate(booster.inputs, booster.outputs, booster.inputs.select_rows(std::array<Index, 1>{}), {},
          execution);  // loads the kernels
  measure("ridge", booster, ridge_on_grid(is_gpu ? Index3{234, 162, 17} : Index3{100, 20, 5}), {}, execution,
          result);

  struct Row {
    Index rows;
    int size;
    int candidates;
  };
  for (const Row row :
       {Row{8000, 46, 338}, Row{64'000, 52, 1140}, Row{256'000, 56, 2565}, Row{1'024'000, 60, 5772}}) {
    measure("borehole", borehole(row.rows, 1, Units::coded), borehole(row.rows, 2, Units::coded),
            {.size = row.size, .candidates = row.candidates}, execution, result);
    if (!is_gpu) break;
  }
  return result;
}

/// The fit is left out, since only the sites are shared.
Result on_both_devices(const Settings& settings) {
  Result result{.name = "emulator_both",
                .caption = "Predicting on the GPU alone and with the CPU's help, in seconds",
                .columns = {"sites", "candidates", "threads", "gpu", "both", "cpu_share", "speedup"}};
  const Sample train = ridge_on_grid(settings.quick ? Index3{13, 9, 3} : Index3{117, 36, 9});
  const Table sites = ridge_on_grid(settings.quick ? Index3{20, 20, 8} : Index3{234, 162, 17}).inputs;
  for (const int candidates : {1000, 2000}) {
    std::array<double, 2> seconds{};
    double share = 0;
    for (const bool cpu_helps : {false, true}) {
      const Execution execution{.device = Device::gpu, .cpu_helps = cpu_helps};
      const Emulator model(train.inputs, train.outputs,
                           {.preprocess = Preprocess::none, .candidates = candidates}, execution);
      seconds[cpu_helps ? 1 : 0] = fastest([&] { share = model.predict(sites, execution).cpu_share; });
    }
    result.rows.push_back({sites.rows(), Index{candidates}, Index{omp_get_max_threads()}, seconds[0],
                           seconds[1], share, seconds[0] / seconds[1]});
  }
  return result;
}

/// The baseline only finds designs, whereas Brink's time includes the fit and the prediction.
Result against_baseline(bool quick) {
  const Sample train = borehole(quick ? 500 : 8000, 1, Units::coded);
  const Table sites = borehole(quick ? 3 : 100, 2, Units::coded).inputs;
  const EmulatorSettings settings =
      resolve({.preprocess = Preprocess::none, .save_designs = true}, train.inputs);

  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const Stopwatch own_watch;
  const std::vector<Index> designs = emulate(train.inputs, train.outputs, sites, settings, {}).designs;
  const double own = own_watch.seconds();
  omp_set_num_threads(threads);

  const Stopwatch baseline_watch;
  const std::vector<Index> expected = baseline_designs(train.inputs, sites, settings);
  const double baseline = baseline_watch.seconds();
  Index same = 0;
  for (Index first = 0; first < std::ssize(designs); first += settings.size) {
    same += std::equal(&designs[first], &designs[first] + settings.size, &expected[first]) ? 1 : 0;
  }
  const double per_site = 1e3 / static_cast<double>(sites.rows());
  return {.name = "emulator_baseline",
          .caption =
              "Borehole on one core, in milliseconds a site, against scoring each candidate with the inverse",
          .columns = {"rows", "sites", "brink", "baseline", "speedup", "same_designs"},
          .rows = {{train.inputs.rows(), sites.rows(), per_site * own, per_site * baseline, baseline / own,
                    same}}};
}

}  // namespace

Results emulation(const Settings& settings) {
  return {workloads(settings), choice_of_method(settings), against_baseline(settings.quick)};
}

Results shared_emulation(const Settings& settings) {
  require(settings.execution.device == Device::gpu,
          "this benchmark shares work between a GPU and the CPU, so it needs a GPU");
  return {on_both_devices(settings)};
}

}  // namespace brink::bench
