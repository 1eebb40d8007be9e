#include "jobs/data/sites.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/coordinate_names.hpp"
#include "io/geo/projection.hpp"
#include "io/netcdf/frame.hpp"
#include "io/table/input_table.hpp"
#include "jobs/data/column_choice.hpp"
#include "jobs/data/data_source.hpp"
#include "jobs/data/file_keys.hpp"
#include "jobs/data/no_data_codes.hpp"
#include "jobs/data/site_bounds.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/contains.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using io::Entry;
using io::Words;

/// What the file calls each input, and then each output, or "" where it lacks one. Without a header, columns
/// count by position. A field in degrees calls its coordinates x and y, and a table may call them longitude
/// and latitude. Two tables may spell those differently.
Words columns_for(const DataSource& source, const io::InputTable& file) {
  Words columns = source.inputs.names;
  for (const std::string& name : source.outputs.names) columns.push_back(file.own_name(name));
  Words own = file.names();
  const bool is_unnamed = !file.has_header() && !file.has(columns[0]);
  if (is_unnamed && (own.size() == columns.size() || std::ssize(own) == source.inputs.columns())) {
    own.resize(columns.size());
    return own;
  }
  const bool is_spelt_otherwise = source.inputs.columns() > 1 && io::names_longitude(columns[0]) &&
                                  io::names_latitude(columns[1]) && !file.has(columns[0]) &&
                                  !file.has(columns[1]);
  if (!is_spelt_otherwise && !(source.field && source.field->in_degrees)) return columns;
  for (const std::string& name : own) {
    if (io::names_longitude(name)) columns[0] = name;
    if (io::names_latitude(name)) columns[1] = name;
  }
  return columns;
}

/// The file is read again for them, so that a table of numbers alone keeps no text.
Columns read_labels(const Entry& entry, const DataFile& data, const io::InputTable& file, const Words& used) {
  Words names = file.names_with_text();
  for (const std::string& name : file.names()) {
    if (names_a_label(name) && !contains(names, name)) names.push_back(name);
  }
  for (const std::string& name : used) std::erase(names, file.own_name(name));
  if (names.empty()) return {};
  const io::InputTable with_text = read_table(entry, data, names);
  Columns labels;
  for (const std::string& name : names) {
    if (!labels.contains(name)) labels.add(name, {.text = with_text.text_of(name)});
  }
  return labels;
}

Sites read_site_table(const Entry& entry, const DataFile& data, const DataSource& source, Words extras,
                      const Warn& warn) {
  entry.refuse(field_keys(), "this is for a field, not a table");
  const io::InputTable file = read_table(entry, data);
  const Words columns = columns_for(source, file);
  std::ranges::for_each(file.doubts(columns), warn);
  if (source.is_reordered && !file.has_header()) {
    const std::string doubt = fmt::format(
        "{} has no column names, and may be in either order: that of the data's columns, or [{}], as Brink "
        "takes them; name its columns, or list the data's inputs",
        data.name(), fmt::join(source.inputs.names, ", "));
    data.is_attached() ? entry.fail(doubt) : warn(doubt);
  }
  const auto outputs = columns.begin() + source.inputs.columns();
  Words known(outputs, columns.end());
  std::erase(known, "");
  Sites sites = entry.blame([&] {
    return Sites{.points = file.select({columns.begin(), outputs}), .truth = file.select(known, true)};
  });
  for (Index c = 0; c < std::ssize(known); ++c) {
    for (const auto& bound : file.bounds_of(known[c])) sites.truth.at(bound.first, c) = NAN;
  }
  std::erase_if(extras, [&](const std::string& name) { return !file.has(name); });
  sites.extras = entry.blame([&] { return file.select(extras); });
  sites.labels = read_labels(entry, data, file, columns);
  sites.points.names = source.inputs.names;
  sites.truth.names.clear();
  for (Index o = 0; o < source.outputs.columns(); ++o) {
    if (!outputs[o].empty()) sites.truth.names.push_back(source.outputs.names[o]);
  }
  for (Index row = 0; row < sites.points.rows(); ++row) {
    require(all_finite(sites.points.row(row)), "{}:{}: this site has a missing coordinate", data.name(),
            file.line_of(row));
  }
  for (Index c = 0; c < sites.truth.columns(); ++c)
    check_no_data_codes(sites.truth.column(c), entry, data, known[c], warn);
  for (Index c = 0; c < sites.extras.columns(); ++c)
    check_no_data_codes(sites.extras.column(c), entry, data, extras[c], warn);
  return sites;
}

/// The cells that have a value. By its name, that value is an output's truth or a further column.
Sites read_site_field(const Entry& entry, const DataFile& data, const DataSource& source, const Words& extras,
                      const Warn& warn) {
  entry.refuse(table_format_keys(), "this is for a table, not a field");
  const io::Raster field = read_raster(entry, data, warn);
  entry["file"].blame([&] { require_suits(field, source); });
  check_no_data_codes(field.values, entry, data, "", warn);
  Sites sites = Sites::of(field, field.name);
  if (sites.points.rows() == 0) entry["file"].fail("no cell has a value");
  sites.points.names = source.inputs.names;
  if (contains(extras, field.name)) sites.extras = sites.truth;
  if (!contains(source.outputs.names, field.name)) sites.truth = {};
  return sites;
}

Sites read_site_file(const Entry& entry, const DataSource& source, const Attachments& attachments,
                     const Words& extras, const Warn& warn) {
  entry.refuse({"lower", "upper"}, "this is for a grid of sites, not a file");
  const DataFile data = DataFile::named_by(entry["file"], attachments);
  return data.holds_fields(entry["file"]) ? read_site_field(entry, data, source, extras, warn)
                                          : read_site_table(entry, data, source, extras, warn);
}

bool is_left_to_plots(const Entry& entry) {
  return entry["inside"].present() && !entry["file"].present() && !entry["lower"].present() &&
         !entry["upper"].present();
}

Sites read_site_grid(const Entry& entry, const DataSource& source) {
  entry.refuse(table_format_keys(), "this is for a file of sites, not a grid");
  entry.refuse(field_keys(), "this is for a file of sites, not a grid");
  entry.refuse({"missing"}, "this is for a file of sites, not a grid");
  const Grid grid =
      is_left_to_plots(entry) ? grid_around_plots(entry, source) : read_grid(entry, site_keys());
  if (source.field && grid == source.field->grid)
    return Sites::of(*source.field, source.outputs.names.front());
  entry.stop_if_faulty();
  if (grid.dimensions != source.inputs.columns()) {
    entry["cells"].fail(fmt::format("has {} axes, but the data have {} inputs ({})", grid.dimensions,
                                    source.inputs.columns(), fmt::join(source.inputs.names, ", ")));
  }
  constexpr double bytes_per_site = 200;  // coordinates, results and their text
  entry["cells"].blame([&] {
    require_memory(Device::cpu, bytes_per_site * static_cast<double>(grid.size()), "this many sites",
                   "use fewer cells");
  });
  Sites sites{.points = {.names = source.inputs.names, .values = grid.centres().values}, .grid = grid};
  if (source.field) {
    sites.keep_if([&](Index site) { return !source.field->is_masked_at(sites.points.row(site)); });
    sites.projection = source.field->projection;
    if (source.field->frame) sites.frame = std::make_shared<const io::Frame>(source.field->frame->on(grid));
  }
  if (sites.points.rows() == 0) entry.fail("the field has no value at any of these cells");
  return sites;
}

}  // namespace

Sites Sites::of(const io::Raster& field, const std::string& variable) {
  Sites sites{.points = field.places(),
              .grid = field.grid,
              .truth = {.names = {variable}, .values = field.values},
              .in_degrees = field.in_degrees,
              .projection = field.projection,
              .frame = field.frame};
  sites.keep_if([&](Index site) { return std::isfinite(field.values[site]); });
  return sites;
}

io::Raster Sites::placement() const {
  return {.in_degrees = in_degrees, .projection = projection, .frame = frame};
}

Words Sites::axis_labels(bool are_degrees) const {
  if (are_degrees) return {"longitude (°E)", "latitude (°N)"};
  Words titles = points.names;
  for (std::size_t d = 0; frame && d < titles.size(); ++d) {
    const auto& [name, units] = frame->axes[d];
    titles[d] = units.empty() ? name : fmt::format("{} ({})", name, units);
  }
  return titles;
}

std::string Sites::length_units(bool are_degrees) const {
  if (are_degrees) return "km";
  if (io::is_in_metres(system_of(placement()))) return "m";
  const bool is_shared = frame && frame->axes.size() > 1 && frame->axes[0].units == frame->axes[1].units;
  return is_shared ? frame->axes[0].units : "";
}

Columns Sites::labels_of(std::span<const Index> chosen) const {
  Columns own;
  for (const auto& [name, label] : labels) {
    Column column;
    for (const Index site : chosen) column.text.push_back(label.text[site]);
    own.add(name, std::move(column));
  }
  return own;
}

void Sites::keep(std::vector<Index> kept) {
  if (std::ssize(kept) == points.rows()) return;
  for (Table* const table : {&points, &truth, &extras}) *table = table->select_rows(kept);
  labels = labels_of(kept);
  for (Index& site : kept) site = cell_of(site);
  cells = std::move(kept);
}

std::vector<double> Sites::on_grid(std::vector<double> values, double elsewhere) const {
  if (cells.empty() || !grid) return values;
  std::vector<double> spread(grid->size(), elsewhere);
  for (std::size_t site = 0; site < cells.size(); ++site) spread[cells[site]] = values[site];
  return spread;
}

io::Arrays Sites::on_grid(io::Arrays arrays) const {
  for (io::NamedArray& array : arrays) array.values = on_grid(std::move(array.values), NAN);
  return arrays;
}

Words site_keys() {
  Words keys{"file", "cells", "lower", "upper", "where", "within", "inside", "missing"};
  for (const Words& more : {field_keys(), table_format_keys()})
    std::ranges::copy(more, std::back_inserter(keys));
  return keys;
}

void require_suits(const io::Raster& field, const DataSource& source) {
  const Words& inputs = source.inputs.names;
  const Index axes = field.axes.empty() ? field.scattered.columns() : std::ssize(field.axes);
  require(axes == std::ssize(inputs), "this field has {} axes, but the data have {} inputs ({})", axes,
          inputs.size(), fmt::join(inputs, ", "));
  if (source.field) {
    require_same_frame(field, *source.field);
  } else if (axes > 1) {
    require(io::usual_axis(io::direction_of(inputs[0])) != 1,
            "a field's axes run east and then north, and the inputs are {}; list them in that order",
            fmt::join(inputs, ", "));
    require(field.in_degrees || system_of(field).empty() || !io::names_longitude(inputs[0]),
            "this raster is in a map projection, and the inputs are {}; give them in that projection, or "
            "warp the raster to degrees",
            fmt::join(inputs, ", "));
  }
}

Sites read_sites(const Entry& entry, const DataSource& source, const Attachments& attachments,
                 const Warn& warn, const Words& extra_columns) {
  entry.allow(site_keys());
  const Entry where = entry["where"];
  const bool only_narrows = std::ranges::all_of(entry.members(), [](const Entry& member) {
    return contains(Words{"where", "within", "inside"}, member.key());
  });
  Sites sites;
  if (source.field && only_narrows) {
    sites = Sites::of(*source.field, source.outputs.names.front());
  } else if (entry.present()) {
    sites = !is_left_to_plots(entry) && entry.one_of({"file", "cells"}).key() == "file"
                ? read_site_file(entry, source, attachments, extra_columns, warn)
                : read_site_grid(entry, source);
  } else {
    entry.fail("this key is required when the data come from a table");
  }
  if (where.present()) {
    const std::vector<double> holds = where.formula().at(sites.points);
    if (!all_finite(holds)) where.fail("is not a number at some site");
    sites.keep_if([&](Index site) { return holds[site] != 0; });
    if (sites.points.rows() == 0) where.fail("holds at no site");
  }
  return sites;
}

}  // namespace brink::jobs
