#include "jobs/data/data_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/data/column_choice.hpp"
#include "jobs/data/file_keys.hpp"
#include "jobs/data/no_data_codes.hpp"
#include "jobs/data/sites.hpp"
#include "jobs/data/summary_rows.hpp"
#include "jobs/shared_blocks.hpp"
#include "platform/math/sampling.hpp"
#include "platform/require.hpp"

namespace brink::jobs {
namespace {

using io::Entry;
using io::Words;

DataSource read_table_source(const Entry& entry, const DataFile& data, const Warn& warn) {
  entry.refuse({"variable", "index", "select", "axes", "window", "sample", "add_noise_sd", "seed"},
               "this is for a field, not a table");
  const io::InputTable file = read_table(entry, data);
  const ColumnChoice choice = choose_columns(entry, file, data.name(), warn);
  const Table x = entry["inputs"].blame([&] { return file.select(choice.inputs); });
  const Table y = entry["outputs"].blame([&] { return file.select(choice.outputs); });
  Words used = choice.inputs;
  used.insert(used.end(), choice.outputs.begin(), choice.outputs.end());
  std::ranges::for_each(file.doubts(used), warn);

  const Table both = file.select(used);
  const std::vector<Index> summaries = find_summary_rows(file, both, data.name(), warn);
  std::vector<Index> kept;
  for (Index row = 0; row < both.rows(); ++row) {
    if (all_finite(both.row(row)) && !std::ranges::binary_search(summaries, row)) kept.push_back(row);
  }
  if (kept.empty()) entry.fail(fmt::format("every row of {} has a missing value", data.name()));
  if (const Index skipped = both.rows() - std::ssize(kept) - std::ssize(summaries); skipped > 0)
    warn(fmt::format("{}: skipped {} of {} rows for a missing value", data.name(), skipped, both.rows()));

  DataSource source{.inputs = x.select_rows(kept),
                    .outputs = y.select_rows(kept),
                    .file_rows = kept,
                    .chosen_columns = choice.remark};
  for (const Table* const table : {&source.inputs, &source.outputs}) {
    for (Index c = 0; c < table->columns(); ++c)
      warn_of_no_data_codes(table->column(c), fmt::format("{}, column '{}'", data.name(), table->names[c]),
                            warn);
  }
  return source;
}

DataSource read_field_source(const Entry& entry, const DataFile& file, const Warn& warn) {
  entry.refuse({"inputs", "outputs"}, "this is for a table, not a field");
  entry.refuse(table_format_keys(), "this is for a table, not a field");
  io::Raster field = read_raster(entry, file, warn);
  warn_of_no_data_codes(field.values, file.name(), warn);
  const Sites valid = Sites::of(field, entry["variable"].text());
  const Index cells = valid.points.rows();
  if (cells == 0)
    entry["variable"].fail(
        "no cell has a value; each is a fill value, masked, or outside the valid range that the file "
        "declares");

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

DataSource read_data_source(const Entry& entry, const Attachments& attachments, const Warn& warn) {
  Words keys{"file",   "inputs", "outputs", "missing", "variable",     "index",
             "select", "axes",   "window",  "sample",  "add_noise_sd", "seed"};
  std::ranges::copy(table_format_keys(), std::back_inserter(keys));
  entry.allow(keys);
  const DataFile file = DataFile::named_by(entry["file"], attachments);
  return file.holds_fields(entry["file"]) ? read_field_source(entry, file, warn)
                                          : read_table_source(entry, file, warn);
}

}  // namespace brink::jobs
