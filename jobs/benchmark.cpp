#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bench/bench.hpp"
#include "jobs/flow/blast_benchmark.hpp"
#include "jobs/session.hpp"
#include "jobs/study/grid_error_benchmark.hpp"
#include "platform/contains.hpp"

namespace brink {
namespace {

/// When a benchmark is run without being named.
enum class Suits { always, gpu, several_ranks, never };

struct Benchmark {
  const char* name;
  Suits suits;
  bench::Results (*measure)(const bench::Settings&, const BenchmarkOptions&);

  [[nodiscard]] bool is_chosen(const std::string& wanted, const Execution& execution) const {
    if (!wanted.empty()) return wanted == name;
    return suits == Suits::always || (suits == Suits::gpu && execution.device == Device::gpu) ||
           (suits == Suits::several_ranks && execution.ranks.size() > 1);
  }
};

bench::Results all_scaling(const bench::Settings& settings) {
  bench::Results results = bench::scaling(settings);
  std::ranges::copy(bench::tile_scaling(settings), std::back_inserter(results));
  return results;
}

template <auto Measure>
bench::Results without_options(const bench::Settings& settings, const BenchmarkOptions& /*options*/) {
  return Measure(settings);
}

constexpr std::array benchmarks{
    Benchmark{"weno", Suits::always, without_options<bench::weno>},
    Benchmark{"step", Suits::always, without_options<bench::step>},
    Benchmark{"blast", Suits::always, jobs::time_blasts},
    Benchmark{"overlap", Suits::gpu, without_options<bench::overlap>},
    Benchmark{"emulator", Suits::always, without_options<bench::emulation>},
    Benchmark{"emulator-both", Suits::gpu, without_options<bench::shared_emulation>},
    Benchmark{"tiles", Suits::always, without_options<bench::tiles>},
    Benchmark{"regions", Suits::always, without_options<bench::regions>},
    Benchmark{"regions-full", Suits::never, without_options<bench::largest_regions>},
    Benchmark{"peaks", Suits::never, without_options<bench::peaks>},
    Benchmark{"grid-error", Suits::never, without_options<jobs::try_grid_error>},
    Benchmark{"statistics", Suits::never, without_options<bench::statistics>},
    Benchmark{"scaling", Suits::several_ranks, without_options<all_scaling>}};

Tree to_tree(const bench::Result& table) {
  Tree rows = Tree::list();
  for (const auto& row : table.rows) {
    Tree entry;
    for (std::size_t column = 0; column < row.size(); ++column)
      std::visit([&](const auto& value) { entry[table.columns[column]] = value; }, row[column]);
    rows.push_back(std::move(entry));
  }
  return rows;
}

JobResult result_of(bench::Results tables, const BenchmarkOptions& options, const jobs::Session& session) {
  Tree summary = Tree::map();
  for (const bench::Result& table : tables) summary[table.name] = to_tree(table);
  return session.finish(
      {{"benchmark", options.name.empty() ? "all" : options.name}, {"quick", options.quick}}, summary,
      jobs::BenchmarkFindings{.tables = std::move(tables)});
}

JobResult measure(const BenchmarkOptions& options, jobs::Session& session) {
  // A benchmark is stopped only as a whole, which every rank can agree on.
  bench::Settings settings{.execution = session.pausing_execution(), .quick = options.quick};
  settings.execution.should_pause = {};
  session.begin({});
  bench::Results all;
  for (const Benchmark& one : benchmarks) {
    if (!one.is_chosen(options.name, settings.execution)) continue;
    if (session.should_stop()) throw Cancelled();
    bench::Results tables;
    const auto work = [&] { tables = session.compute([&] { return one.measure(settings, options); }); };
    if (one.suits == Suits::several_ranks) {
      work();
    } else {
      session.ranks().on_root(work);
    }
    session.ranks().on_root([&] {
      if (options.on_part) options.on_part(result_of(tables, options, session));
    });
    std::ranges::move(tables, std::back_inserter(all));
  }
  return result_of(std::move(all), options, session);
}

}  // namespace

std::vector<std::string> benchmark_names() {
  return io::words_of(benchmarks);
}

JobResult benchmark(const JobOptions& options, const BenchmarkOptions& benchmark_options) {
  const std::string& name = benchmark_options.name;
  if (!name.empty() && !contains(benchmark_names(), name))
    throw InputError(
        fmt::format("there is no benchmark '{}'; {}", name, io::suggest(name, benchmark_names())));
  const jobs::Input named{.document = {.file = name}};
  jobs::Session session("bench", named, options);
  return session.carry_out([&] { return measure(benchmark_options, session); });
}

}  // namespace brink
