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
io::InputTable read_table(const io::Entry& entry, const DataFile& file);

/// The entry's `variable` in that file, cut by its `index`, `select` and `window`.
io::Raster read_raster(const io::Entry& entry, const DataFile& file, const Warn& warn);

/// Throws InputError if it is known that coordinates mean different places in the two.
void require_same_frame(const io::Raster& field, const io::Raster& other);

}  // namespace brink::jobs
