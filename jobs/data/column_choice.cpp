#include "jobs/data/column_choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "io/coordinate_names.hpp"
#include "platform/contains.hpp"

namespace brink::jobs {
namespace {

using io::Entry;
using io::Words;

constexpr std::size_t most_names_shown = 12;

/// As id and well_id do.
bool names_an_identifier(const std::string& name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"id",     "fid",     "oid",   "gid",   "uid",    "objectid",  "no",  "no.",
       "nr",     "row",     "rowid", "index", "idx",    "record",    "run", "case",
       "sample", "station", "site",  "point", "member", "unnamed: 0"});
  const std::string lower = io::lowercase(name);
  return contains(names, lower) || lower.ends_with("_id") || lower.ends_with(" id") ||
         lower.ends_with(".id") || lower.starts_with("id_") || name.ends_with("Id") ||
         (lower.ends_with("id") && contains(names, lower.substr(0, lower.size() - 2)));
}

bool are_distinct_integers(std::vector<double> values) {
  if (!std::ranges::all_of(values, [](double value) { return value == std::floor(value); })) return false;
  std::ranges::sort(values);
  return std::ranges::adjacent_find(values) == values.end();
}

bool counts_rows(const Table& table, Index column) {
  constexpr Index fewest_rows = 5;
  const double first = table.at(0, column);
  for (Index row = 0; row < table.rows(); ++row) {
    if (table.at(row, column) != first + static_cast<double>(row)) return false;
  }
  return table.rows() >= fewest_rows && (first == 0 || first == 1);
}

/// The columns of numbers, without those that the job names and those that only identify the rows.
Words free_columns(const Entry& entry, const io::InputTable& file, const ColumnChoice& named,
                   const Words& otherwise_used, const std::string& origin, const Warn& warn) {
  std::set<std::string> taken;
  for (const std::string& name : named.outputs) taken.insert(file.own_name(name));
  for (const std::string& name : otherwise_used) {
    const int axis = io::usual_axis(io::direction_of(name));
    if (axis != 0 && axis != 1 && io::lowercase(name) != "z") taken.insert(file.own_name(name));
  }
  Words names = file.names();
  std::erase_if(names, [&](const std::string& name) { return taken.contains(name); });
  const std::size_t needed = named.outputs.empty() ? 2 : 1;
  for (auto name = names.begin(); name != names.end() && names.size() > needed;) {
    const bool could_be_chosen =
        !entry["inputs"].present() || (name + 1 == names.end() && !contains(named.inputs, *name));
    if (could_be_chosen && names_an_identifier(*name) &&
        are_distinct_integers(entry.blame([&] { return file.select({*name}); }).values)) {
      warn(fmt::format("{}: left out '{}', which seems only to number the rows; to use it, name the columns",
                       origin, *name));
      name = names.erase(name);
    } else {
      ++name;
    }
  }
  return names;
}

/// Columns y, x would otherwise be paired with a grid's x, y.
void put_in_usual_order(Words& inputs) {
  const auto axis_of = [](const std::string& name) { return io::usual_axis(io::direction_of(name)); };
  std::set<int> axes;
  for (const std::string& name : inputs) axes.insert(axis_of(name));
  if (axes.size() < inputs.size()) return;
  if (!axes.contains(-1)) {
    std::ranges::sort(inputs, {}, axis_of);
    return;
  }
  const auto longitude = std::ranges::find_if(inputs, io::names_longitude);
  const auto latitude = std::ranges::find_if(inputs, io::names_latitude);
  if (longitude != inputs.end() && latitude < longitude) std::iter_swap(longitude, latitude);
}

void warn_of_unlikely_defaults(const Entry& entry, const io::InputTable& file, const ColumnChoice& choice,
                               const std::string& origin, const Warn& warn) {
  const std::string& last = choice.outputs.front();
  if (!entry["outputs"].present() &&
      (io::usual_axis(io::direction_of(last)) == 0 || io::names_latitude(last))) {
    warn(fmt::format(
        "{}: the last column, '{}', is taken as the output; if it is a coordinate, name the outputs", origin,
        last));
  }
  if (entry["inputs"].present() || choice.inputs.size() < 2) return;
  const Table first = entry["inputs"].blame([&] { return file.select({choice.inputs.front()}); });
  if (counts_rows(first, 0) && io::direction_of(first.names.front()) == io::Direction::unknown) {
    warn(fmt::format("{}: '{}' counts the rows, and is taken as an input; if it is not one, name the inputs",
                     origin, first.names.front()));
  }
}

}  // namespace

bool names_a_label(const std::string& name) {
  return names_an_identifier(name) || contains(Words{"name", "label", "code"}, io::lowercase(name));
}

Words read_names(const Entry& entry) {
  Words names;
  std::set<std::string> seen;
  for (const Entry& item : entry.items()) {
    names.push_back(item.text());
    if (!seen.insert(names.back()).second) item.fail(fmt::format("'{}' is listed twice", names.back()));
  }
  return names;
}

ColumnChoice choose_columns(const Entry& entry, const io::InputTable& file, const Words& otherwise_used,
                            const std::string& origin, const Warn& warn) {
  const Entry inputs = entry["inputs"];
  const Entry outputs = entry["outputs"];
  if (file.names().empty()) entry.fail(origin + " has no named column of numbers");
  ColumnChoice choice{.inputs = inputs.present() ? read_names(inputs) : Words{},
                      .outputs = outputs.present() ? read_names(outputs) : Words{}};
  const bool has_defaults = !inputs.present() || !outputs.present();
  if (has_defaults) {
    Words wordy = file.other_names();
    std::erase_if(wordy, names_a_label);
    if (!wordy.empty())
      warn(fmt::format("{}: left out '{}', where no cell is a number", origin, fmt::join(wordy, "', '")));
    Words rest = free_columns(entry, file, choice, otherwise_used, origin, warn);
    if (!outputs.present() && !rest.empty()) {
      choice.outputs = {rest.back()};
      rest.pop_back();
    }
    if (!inputs.present()) {
      choice.inputs = rest;
      put_in_usual_order(choice.inputs);
      // An emulator's inputs, such as n and e, need not be places.
      if (entry.key() == "observations" && rest.size() > 1 &&
          io::are_north_and_east(choice.inputs[0], choice.inputs[1]))
        std::swap(choice.inputs[0], choice.inputs[1]);
      choice.is_reordered = choice.inputs != rest;
    }
  }
  if (choice.inputs.empty() || choice.outputs.empty()) {
    entry.fail(fmt::format("needs an input column and an output column, and the first row of {} names '{}'",
                           origin, fmt::join(file.names(), "', '")));
  }
  std::set<std::string> used;
  for (const std::string& name : choice.inputs) used.insert(file.own_name(name));
  for (const std::string& name : choice.outputs) {
    if (file.has(name) && used.contains(file.own_name(name)))
      outputs.fail(fmt::format("'{}' is both an input and an output", name));
  }
  if (has_defaults) {
    warn_of_unlikely_defaults(entry, file, choice, origin, warn);
    choice.remark = fmt::format("From {}, the inputs are [{}] and the outputs are [{}].", origin,
                                io::abridge(choice.inputs, most_names_shown),
                                io::abridge(choice.outputs, most_names_shown));
  }
  inputs.record(choice.inputs);
  outputs.record(choice.outputs);
  return choice;
}

}  // namespace brink::jobs
