// The keys beside `file` that say how to read it.
#pragma once

#include "io/grid/raster.hpp"
#include "jobs/data/data_file.hpp"

namespace brink::jobs {

/// These are for text tables alone. `missing` serves fields too.
io::Words table_format_keys();
/// These are for fields alone.
io::Words field_keys();

/// That file as a table.
io::InputTable read_table(const io::Entry& entry, const DataFile& file, const io::Words& text_columns = {});

/// The entry's `variable` in that file, cut by its `index`, `select` and `window`.
io::Raster read_raster(const io::Entry& entry, const DataFile& file, const Warn& warn);

/// Those keys but `variable`, for use on many files.
struct FieldCut {
  io::Slice slice;
  io::Window window;
  std::vector<double> no_data_codes;

  static FieldCut of(const io::Entry& entry);
  [[nodiscard]] io::Raster read(const DataFile& file, const std::string& variable, const Warn& warn) const;
};

/// As well-known text, from a GIS raster or a NetCDF grid mapping. Empty if it is not known.
std::string system_of(const io::Raster& field);

/// Throws InputError if it is known that coordinates mean different places in the two.
void require_same_frame(const io::Raster& field, const io::Raster& other);

}  // namespace brink::jobs
