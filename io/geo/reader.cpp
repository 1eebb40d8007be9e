#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/geo/geo.hpp"
#include "io/geo/gis_file.hpp"
#include "io/spelling.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

struct NamedBand {
  GDALRasterBandH handle;
  std::string name;
};

NamedBand choose_band(GDALDatasetH dataset, const std::string& wanted, const Path& path) {
  const int count = gdal().bands(dataset);
  Words names;
  for (int number = 1; number <= count; ++number) {
    GDALRasterBandH band = gdal().band(dataset, number);
    const std::string description = gdal().description(band);
    const std::string plain = count == 1 ? path.stem().string() : fmt::format("band{}", number);
    names.push_back(description.empty() ? plain : description);
    if (wanted == std::to_string(number) || (wanted.empty() && count == 1))
      return {.handle = band, .name = names.back()};
    if (wanted == names.back() || (count == 1 && description.empty()))
      return {.handle = band, .name = wanted};
  }
  require(!wanted.empty(), "{} has {} bands; name one as the variable, among {}", path.string(), count,
          abridge(names, 12));
  throw InputError(fmt::format("{} has no band '{}'; {}", path.string(), wanted, suggest(wanted, names)));
}

struct Placement {
  std::vector<StoredAxis> axes = std::vector<StoredAxis>(2);
  std::array<double, 2> spacings{};
};

Placement placement_of(GDALDatasetH dataset, const Path& path) {
  std::array<double, 6> affine{};
  require(gdal().transform(dataset, affine.data()) == CE_None,
          "{} does not say where its cells lie; georeference it first", path.string());
  require(affine[2] == 0 && affine[4] == 0,
          "{} is rotated; warp it to a north-up grid first, as gdalwarp does", path.string());
  require(all_finite(affine) && affine[1] != 0 && affine[5] != 0, "{} gives its cells no size",
          path.string());
  constexpr int longest_side = 10'000'000;
  const int columns = gdal().columns(dataset);
  const int rows = gdal().rows(dataset);
  require(std::max(columns, rows) <= longest_side, "{} has more than {} cells along a side", path.string(),
          longest_side);
  Placement placement{.spacings = {std::abs(affine[1]), std::abs(affine[5])}};
  for (int i = 0; i < columns; ++i)
    placement.axes[0].coordinates.push_back(affine[0] + (i + 0.5) * affine[1]);
  for (int j = 0; j < rows; ++j) placement.axes[1].coordinates.push_back(affine[3] + (j + 0.5) * affine[5]);
  return placement;
}

/// The smallest block of the file's cells that holds the crop.
Field read_block(GDALRasterBandH band, const Crop& crop, const GisFile& file) {
  Field field;
  Block& block = field.block;
  for (int d = 0; d < 2; ++d) {
    const auto [first, last] = std::ranges::minmax(crop.positions[d]);
    block.offset[d] = first;
    block.cells[d] = last - first + 1;
  }
  require_memory(Device::cpu, 64 * static_cast<double>(block.size()), "reading " + file.path().string(),
                 "use a window");
  const auto read = [&](GDALRasterBandH from, void* to, GDALDataType type) {
    const auto columns = static_cast<int>(block.cells[0]);
    const auto rows = static_cast<int>(block.cells[1]);
    const CPLErr status =
        gdal().transfer(from, GF_Read, static_cast<int>(block.offset[0]), static_cast<int>(block.offset[1]),
                        columns, rows, to, columns, rows, type, 0, 0);
    require(status == CE_None, "{} is cut short or damaged: {}", file.path().string(), file.failure());
  };
  field.values.resize(block.size());
  std::vector<unsigned char> has_value(block.size());
  read(band, field.values.data(), GDT_Float64);
  read(gdal().mask(band), has_value.data(), GDT_Byte);
  const double scale = gdal().scale(band, nullptr);
  const double offset = gdal().offset(band, nullptr);
  for (Index cell = 0; cell < block.size(); ++cell)
    field.values[cell] = has_value[cell] != 0 ? scale * field.values[cell] + offset : NAN;
  return field;
}

bool is_in_degrees(const std::string& projection, const Path& path) {
  if (projection.empty()) return false;
  const ReferenceSystem system(projection);
  if (!system.is_geographic()) return false;
  require(system.has_degrees(), "{} has angles that are not in degrees; warp it first", path.string());
  return true;
}

}  // namespace

MapSurvey survey_gis_raster(const Path& path, const std::string& band) {
  const GisFile file(path, GisFile::Kind::raster);
  const Placement placement = placement_of(file.dataset(), path);
  MapSurvey survey{.system = gdal().projection(file.dataset()),
                   .spacing = placement.spacings,
                   .unit = gdal().unit(choose_band(file.dataset(), band, path).handle)};
  for (int d = 0; d < 2; ++d) {
    const auto [first, last] = std::ranges::minmax(placement.axes[d].coordinates);
    survey.extent.lower[d] = first - placement.spacings[d] / 2;
    survey.extent.upper[d] = last + placement.spacings[d] / 2;
  }
  return survey;
}

Raster read_gis_raster(const Path& path, const std::string& band, const Window& window) {
  const GisFile file(path, GisFile::Kind::raster);
  const NamedBand chosen = choose_band(file.dataset(), band, path);
  const GDALDataType type = gdal().type(chosen.handle);
  require(gdal().is_complex(type) == 0, "{} holds complex numbers", path.string());
  const std::string projection = gdal().projection(file.dataset());
  const bool in_degrees = is_in_degrees(projection, path);
  const Placement placement = placement_of(file.dataset(), path);
  Crop crop = window.crop(placement.axes, in_degrees);
  for (int d = 0; d < 2 && crop.grid; ++d) {  // an axis of one cell does not show its spacing
    crop.grid->lower[d] = crop.axes[d].front() - placement.spacings[d] / 2;
    crop.grid->upper[d] = crop.axes[d].back() + placement.spacings[d] / 2;
  }
  const Field field = read_block(chosen.handle, crop, file);
  Raster raster = Raster::of(field, std::move(crop));
  raster.name = chosen.name;
  raster.projection = projection;
  raster.in_degrees = in_degrees;
  raster.is_single = type == GDT_Float32 && gdal().scale(chosen.handle, nullptr) == 1 &&
                     gdal().offset(chosen.handle, nullptr) == 0;
  return raster;
}

}  // namespace brink::io
