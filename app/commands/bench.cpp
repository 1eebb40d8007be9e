#include "bench/bench.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/commands/commands.hpp"

namespace brink::app {
namespace {

std::string to_word(const bench::Cell& cell) {
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("{:.4g}", *number);
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, cell);
}

void print(Invocation& invocation, const bench::Result& result) {
  std::vector<io::Words> rows{result.columns};
  for (const auto& row : result.rows)
    std::ranges::transform(row, std::back_inserter(rows.emplace_back()), to_word);
  invocation.print(result.caption);
  invocation.print_table(rows);
  invocation.print("");
}

io::Json to_json(const bench::Result& result) {
  io::Json rows = io::Json::array();
  for (const auto& row : result.rows) {
    io::Json& entry = rows.emplace_back();
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::visit([&](const auto& value) { entry[result.columns[column]] = value; }, row[column]);
    }
  }
  return rows;
}

}  // namespace

void benchmark(Invocation& invocation) {
  const Options& options = invocation.options();
  const bench::Settings settings{.execution = invocation.execution(), .quick = options.quick};
  const auto is_chosen = [&](const char* name, bool by_default) {
    return options.benchmark.empty() ? by_default : options.benchmark == name;
  };
  invocation.begin();
  io::Json results = io::Json::object();
  const auto run_one = [&](bench::Results (*measure)(const bench::Settings&)) {
    for (const bench::Result& result : invocation.compute([&] { return measure(settings); })) {
      print(invocation, result);
      results[result.name] = to_json(result);
    }
  };
  invocation.ranks().on_root([&] {
    if (is_chosen("weno", true)) run_one(bench::weno);
    if (is_chosen("step", true)) run_one(bench::step);
    if (is_chosen("overlap", settings.execution.device == Device::gpu)) run_one(bench::overlap);
    if (is_chosen("emulator", true)) run_one(bench::emulation);
    if (is_chosen("tiles", true)) run_one(bench::tiles);
    if (is_chosen("regions", true)) run_one(bench::regions);
    if (is_chosen("regions-full", false)) run_one(bench::largest_regions);
  });
  if (is_chosen("scaling", invocation.ranks().size() > 1)) {
    run_one(bench::scaling);
    run_one(bench::tile_scaling);
  }
  invocation.finish(
      {{"benchmark", options.benchmark.empty() ? "all" : options.benchmark}, {"quick", options.quick}},
      results);
}

}  // namespace brink::app
