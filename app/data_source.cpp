#include "app/data_source.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "app/shared_blocks.hpp"
#include "io/csv.hpp"
#include "io/hdf5.hpp"
#include "platform/queue.hpp"
#include "platform/require.hpp"
#include "platform/sampling.hpp"

namespace brink::app {
namespace {

using io::Entry;
using io::Words;

bool contains(const Words& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

Words read_names(const Entry& entry) {
  Words names;
  for (const Entry& item : entry.items()) {
    if (contains(names, item.text())) item.fail(fmt::format("'{}' is listed twice", item.text()));
    names.push_back(item.text());
  }
  return names;
}

DataSource read_table(const Entry& entry, const Warn& warn) {
  entry.allow({"file", "inputs", "outputs"});
  const io::Path path = entry["file"].file();
  const io::CsvFile file(path);
  Words inputs = entry["inputs"].present() ? read_names(entry["inputs"]) : file.names();
  const Words outputs =
      entry["outputs"].present() ? read_names(entry["outputs"]) : Words{file.names().back()};
  if (!entry["inputs"].present()) {
    std::erase_if(inputs, [&](const std::string& name) { return contains(outputs, name); });
    // Columns y, x would otherwise be paired with a grid's x, y.
    if (std::ranges::all_of(inputs,
                            [](const std::string& name) { return contains({"x", "y", "z"}, name); })) {
      std::ranges::sort(inputs);
    }
  }
  if (inputs.empty() || outputs.empty()) {
    entry.fail(fmt::format("needs an input column and an output column, and the first row of {} names '{}'",
                           path.string(), fmt::join(file.names(), "', '")));
  }
  for (const std::string& name : outputs) {
    if (contains(inputs, name))
      entry["outputs"].fail(fmt::format("'{}' is both an input and an output", name));
  }
  entry["inputs"].record(inputs);
  entry["outputs"].record(outputs);

  const Table x = entry["inputs"].blame([&] { return file.select(inputs); });
  const Table y = entry["outputs"].blame([&] { return file.select(outputs); });
  std::vector<Index> complete;
  for (Index row = 0; row < x.rows(); ++row) {
    if (all_finite(x.row(row)) && all_finite(y.row(row))) complete.push_back(row);
  }
  if (complete.empty()) entry.fail(fmt::format("every row of {} has a missing value", path.string()));
  if (std::ssize(complete) < x.rows()) {
    warn(fmt::format("{}: skipped {} of {} rows for a missing value", path.string(),
                     x.rows() - std::ssize(complete), x.rows()));
  }
  return {.inputs = x.select_rows(complete), .outputs = y.select_rows(complete), .file_rows = complete};
}

/// The cells whose centres lie within the bounds, as a field of their own.
Field crop(const Field& field, const Entry& window) {
  window.allow({"lower", "upper"});
  const Grid& whole = field.grid;
  const std::vector<double> lower = read_coordinates(window["lower"], whole.dimensions);
  const std::vector<double> upper = read_coordinates(window["upper"], whole.dimensions);
  Grid grid = whole;
  Block kept;
  for (int axis = 0; axis < whole.dimensions; ++axis) {
    const double spacing = whole.spacing(axis);
    const auto position = [&](double coordinate) { return (coordinate - whole.lower[axis]) / spacing - 0.5; };
    constexpr double slack = 1e-9;  // a centre on a bound is inside
    const double first = std::max(0.0, std::ceil(position(lower[axis]) - slack));
    const double last =
        std::min(static_cast<double>(whole.cells[axis] - 1), std::floor(position(upper[axis]) + slack));
    if (last < first) {
      window.fail(fmt::format("holds no cell along {}; the field spans {} to {}", axis_names[axis],
                              whole.lower[axis], whole.upper[axis]));
    }
    kept.offset[axis] = static_cast<Index>(first);
    kept.cells[axis] = grid.cells[axis] = static_cast<Index>(last - first) + 1;
    grid.lower[axis] = whole.lower[axis] + first * spacing;
    grid.upper[axis] = whole.lower[axis] + (last + 1) * spacing;
  }
  Field cropped = Field::zeros(grid, grid.whole());
  for (Index n = 0; n < kept.size(); ++n) cropped.values[n] = field.values[field.block.number(kept.cell(n))];
  return cropped;
}

DataSource read_field(const Entry& entry) {
  entry.allow({"file", "variable", "window", "sample", "add_noise_sd", "seed"});
  const io::Path path = entry["file"].file();
  const std::string variable = entry["variable"].text();
  Field field = entry.blame([&] { return io::read_hdf5_field(path, variable); });
  if (entry["window"].present()) field = crop(field, entry["window"]);
  if (!all_finite(field.values)) entry["variable"].fail("the field has values that are not finite");

  const Index cells = field.grid.size();
  const Index count = entry["sample"].present() ? entry["sample"].count(1, {}, cells) : cells;
  const double noise_sd = entry["add_noise_sd"].number(io::not_negative, 0);
  const std::uint64_t seed = read_seed(entry["seed"], 1);
  std::vector<Index> chosen =
      sample_without_replacement(cells, count, {.seed = seed, .use = RandomUse::sensor_places});
  std::vector<double> values = Random{.seed = seed, .use = RandomUse::sensor_noise}.normal_column(count, 0);
  for (Index i = 0; i < count; ++i) values[i] = field.values[chosen[i]] + noise_sd * values[i];
  return {.inputs = field.grid.centres().select_rows(chosen),
          .outputs = {.names = {variable}, .values = std::move(values)},
          .file_rows = std::move(chosen),
          .field = std::move(field)};
}

Sites read_site_table(const Entry& entry, const DataSource& source) {
  entry.allow({"file"});
  const io::Path path = entry["file"].file();
  const io::CsvFile file(path);
  Words known = source.outputs.names;
  std::erase_if(known, [&](const std::string& name) { return !file.has(name); });
  Sites sites = entry.blame(
      [&] { return Sites{.points = file.select(source.inputs.names), .truth = file.select(known)}; });
  for (Index row = 0; row < sites.points.rows(); ++row) {
    require(all_finite(sites.points.row(row)), "{}:{}: this site has a missing coordinate", path.string(),
            file.line_of(row));
  }
  return sites;
}

Sites read_site_grid(const Entry& entry, const DataSource& source) {
  const Grid grid = read_grid(entry);
  if (grid.dimensions != source.inputs.columns()) {
    entry["cells"].fail(fmt::format("has {} axes, but the data have {} inputs ({})", grid.dimensions,
                                    source.inputs.columns(), fmt::join(source.inputs.names, ", ")));
  }
  constexpr double bytes_per_site = 200;  // coordinates, results and their text
  entry["cells"].blame([&] {
    require_memory(Device::cpu, bytes_per_site * static_cast<double>(grid.size()), "this many sites",
                   "use fewer cells");
  });
  return {.points = {.names = source.inputs.names, .values = grid.centres().values}, .grid = grid};
}

}  // namespace

DataSource read_data_source(const Entry& entry, const Warn& warn) {
  entry.allow({"file", "inputs", "outputs", "variable", "window", "sample", "add_noise_sd", "seed"});
  const std::string extension = io::lowercase(entry["file"].file().extension().string());
  if (contains({".nc", ".nc4", ".vti", ".pvti", ".xlsx", ".xls"}, extension)) {
    entry["file"].fail("data come from a CSV table or from one of Brink's .h5 files");
  }
  return contains({".h5", ".hdf5"}, extension) ? read_field(entry) : read_table(entry, warn);
}

Sites read_sites(const Entry& entry, const DataSource& source) {
  entry.allow({"file", "cells", "lower", "upper"});
  if (entry.present()) {
    Sites sites = entry.one_of({"file", "cells"}).key() == "file" ? read_site_table(entry, source)
                                                                  : read_site_grid(entry, source);
    if (!source.field || sites.grid != source.field->grid) return sites;
  }
  if (!source.field) entry.fail("this key is required when the data come from a table");
  return {.points = source.field->grid.centres(),
          .grid = source.field->grid,
          .truth = {.names = source.outputs.names, .values = source.field->values}};
}

}  // namespace brink::app
