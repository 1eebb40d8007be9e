#include "jobs/data/data_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/data/sites.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/contains.hpp"
#include "platform/math/sampling.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using io::Entry;
using io::Words;

DataSource read_table(const Entry& entry, const DataFile& data, const Warn& warn) {
  entry.refuse({"variable", "index", "select", "window", "sample", "add_noise_sd", "seed"},
               "this is for a field, not a table");
  const io::InputTable file = data.table();
  if (file.names().empty()) entry.fail(data.name() + " has no named column of numbers");
  if (!(entry["inputs"].present() && entry["outputs"].present()) && !file.other_names().empty()) {
    warn(fmt::format("{}: left out '{}', where no cell is a number", data.name(),
                     fmt::join(file.other_names(), "', '")));
  }
  Words inputs = entry["inputs"].present() ? read_names(entry["inputs"]) : file.names();
  const Words outputs =
      entry["outputs"].present() ? read_names(entry["outputs"]) : Words{file.names().back()};
  if (!entry["inputs"].present()) {
    std::erase_if(inputs, [&](const std::string& name) {
      return std::ranges::any_of(outputs,
                                 [&](const std::string& output) { return file.own_name(output) == name; });
    });
    // Columns y, x would otherwise be paired with a grid's x, y.
    if (std::ranges::all_of(inputs, [](const std::string& name) {
          return contains(Words{"x", "y", "z"}, io::lowercase(name));
        })) {
      std::ranges::sort(inputs, {}, io::lowercase);
    }
    if (inputs.size() == 2 && io::names_latitude(inputs[0]) && io::names_longitude(inputs[1]))
      std::ranges::reverse(inputs);
  }
  if (inputs.empty() || outputs.empty()) {
    entry.fail(fmt::format("needs an input column and an output column, and the first row of {} names '{}'",
                           data.name(), fmt::join(file.names(), "', '")));
  }
  for (const std::string& name : outputs) {
    if (contains(inputs, name))
      entry["outputs"].fail(fmt::format("'{}' is both an input and an output", name));
  }
  const std::string& last = outputs.front();
  if (!entry["outputs"].present() &&
      (io::lowercase(last) == "x" || io::names_longitude(last) || io::names_latitude(last))) {
    warn(fmt::format(
        "{}: the last column, '{}', is taken as the output; if it is a coordinate, name the outputs",
        data.name(), last));
  }
  entry["inputs"].record(inputs);
  entry["outputs"].record(outputs);

  const Table x = entry["inputs"].blame([&] { return file.select(inputs); });
  const Table y = entry["outputs"].blame([&] { return file.select(outputs); });
  std::vector<Index> complete;
  for (Index row = 0; row < x.rows(); ++row) {
    if (all_finite(x.row(row)) && all_finite(y.row(row))) complete.push_back(row);
  }
  if (complete.empty()) entry.fail(fmt::format("every row of {} has a missing value", data.name()));
  if (std::ssize(complete) < x.rows()) {
    warn(fmt::format("{}: skipped {} of {} rows for a missing value", data.name(),
                     x.rows() - std::ssize(complete), x.rows()));
  }
  return {.inputs = x.select_rows(complete), .outputs = y.select_rows(complete), .file_rows = complete};
}

io::Slice read_slice(const Entry& entry) {
  io::Slice slice;
  for (const Entry& axis : entry["index"].members()) slice.index[axis.key()] = axis.count(0);
  for (const Entry& axis : entry["select"].members()) slice.select[axis.key()] = axis.number(io::any_number);
  return slice;
}

DataSource read_field(const Entry& entry, const DataFile& file) {
  entry.refuse({"inputs", "outputs"}, "this is for a table, not a field");
  io::Raster field = read_raster(entry, file);
  const Sites valid = Sites::of(field, entry["variable"].text());
  const Index cells = valid.points.rows();
  if (cells == 0) entry["variable"].fail("no cell has a value");

  const Index count = entry["sample"].present() ? entry["sample"].count(1, {}, cells) : cells;
  const double noise_sd = entry["add_noise_sd"].number(io::not_negative, 0);
  const std::uint64_t seed = read_seed(entry["seed"], 1);
  std::vector<Index> chosen =
      sample_without_replacement(cells, count, {.seed = seed, .use = RandomUse::sensor_places});
  DataSource source{.inputs = valid.points.select_rows(chosen),
                    .outputs = valid.truth.select_rows(chosen),
                    .field = std::move(field)};
  if (noise_sd > 0) {
    const std::vector<double> noise =
        Random{.seed = seed, .use = RandomUse::sensor_noise}.normal_column(count, 0);
    for (Index i = 0; i < count; ++i) source.outputs.values[i] += noise_sd * noise[i];
  }
  for (Index& site : chosen) site = valid.cell_of(site);
  source.file_rows = std::move(chosen);
  return source;
}

}  // namespace

Words read_names(const Entry& entry) {
  Words names;
  for (const Entry& item : entry.items()) {
    if (contains(names, item.text())) item.fail(fmt::format("'{}' is listed twice", item.text()));
    names.push_back(item.text());
  }
  return names;
}

io::Raster read_raster(const Entry& entry, const DataFile& file) {
  const std::string variable = entry["variable"].present() ? entry["variable"].text() : "";
  const io::Slice slice = read_slice(entry);
  io::Raster field = entry.blame([&] { return file.field(variable, slice); });
  const Entry window = entry["window"];
  if (!window.present()) return field;
  window.allow({"lower", "upper"});
  const std::vector<double> lower = read_coordinates(window["lower"], std::ssize(field.axes));
  const std::vector<double> upper = read_coordinates(window["upper"], std::ssize(field.axes));
  return window.blame([&] { return field.window(lower, upper); });
}

DataSource read_data_source(const Entry& entry, const Attachments& attachments, const Warn& warn) {
  entry.allow({"file", "inputs", "outputs", "variable", "index", "select", "window", "sample", "add_noise_sd",
               "seed"});
  const DataFile file = DataFile::named_by(entry["file"], attachments);
  return file.holds_fields(entry["file"]) ? read_field(entry, file) : read_table(entry, file, warn);
}

}  // namespace brink::jobs
