// Where `emulate` and `regions` give their answers.
#pragma once

#include <optional>
#include <vector>

#include "brink/dataset.hpp"
#include "brink/field.hpp"
#include "io/config/job_reader.hpp"
#include "io/grid/raster.hpp"
#include "io/named_array.hpp"
#include "jobs/data/data_file.hpp"

namespace brink::jobs {

struct DataSource;

/// Which cells of its grid a study is about.
enum class SiteChoice { cells, ground, surfaces };

struct Sites {
  Table points;
  std::optional<Grid> grid;                ///< If the points are cells of one.
  std::vector<Index> cells;                ///< Their numbers, if they are not all of its cells.
  Table truth;                             ///< Those outputs that are known at the sites.
  Table extras{};                          ///< Those of the further columns that their file has.
  Columns labels;                          ///< The columns of their file that name them, as text.
  bool in_degrees = false;                 ///< Whether they are cells of a field that says so.
  std::optional<std::string> projection;   ///< From a GIS raster, or as the job states it.
  std::shared_ptr<const io::Frame> frame;  ///< Of the NetCDF field whose cells they are.

  /// The cells that have a value, which is their truth.
  static Sites of(const io::Raster& field, const std::string& variable);

  [[nodiscard]] Index cell_of(Index site) const { return cells.empty() ? site : cells[site]; }
  /// A field without cells, whose coordinates mean what theirs do.
  [[nodiscard]] io::Raster placement() const;
  /// The coordinates' names, with their units where those are known.
  [[nodiscard]] io::Words axis_labels(bool are_degrees) const;
  /// That of the first two coordinates, if it is known and they share it; km on the globe.
  [[nodiscard]] std::string length_units(bool are_degrees) const;
  [[nodiscard]] Columns labels_of(std::span<const Index> chosen) const;
  /// Leaves only these sites, which must be in ascending order.
  void keep(std::vector<Index> kept);
  template <class Wanted>
  void keep_if(const Wanted& is_wanted) {
    std::vector<Index> kept;
    for (Index site = 0, count = points.rows(); site < count; ++site) {
      if (is_wanted(site)) kept.push_back(site);
    }
    keep(std::move(kept));
  }
  /// Values of the sites, spread over all cells of the grid.
  [[nodiscard]] std::vector<double> on_grid(std::vector<double> values, double elsewhere) const;
  /// Likewise, with NaN elsewhere.
  [[nodiscard]] io::Arrays on_grid(io::Arrays arrays) const;
};

io::Words site_keys();
/// `within` and `inside` are left to bound_sites.
Sites read_sites(const io::Entry& entry, const DataSource& source, const Attachments& attachments,
                 const Warn& warn, const io::Words& extra_columns = {});

/// Throws InputError unless the field can be looked up at the source's inputs.
void require_suits(const io::Raster& field, const DataSource& source);

}  // namespace brink::jobs
