#include "io/geo/gis_file.hpp"

#include <array>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "io/decoding.hpp"
#include "io/geo/geo.hpp"
#include "io/spelling.hpp"
#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

constexpr double largest_geojson_bytes = 2e8;

bool ends_in(const Path& path, const Words& extensions) {
  return contains(extensions, lowercase(path.extension().string()));
}

/// These come under several extensions that text tables have too.
bool is_esri_text_grid(const Path& path) {
  std::istringstream start(lowercase(read_part(path, 0, 100)));
  std::string first;
  std::string second;
  Index columns = 0;
  return start >> first >> columns >> second && first == "ncols" && second == "nrows";
}

/// GDAL looks for each ending in small letters and in capitals.
void add_present(const Path& start, const Words& endings, std::vector<Path>& files) {
  for (std::string ending : endings) {
    if (!is_regular_file(Path(start).concat(ending)))
      std::ranges::transform(ending, ending.begin(), [](unsigned char c) { return std::toupper(c); });
    if (is_regular_file(Path(start).concat(ending))) files.push_back(Path(start).concat(ending));
  }
}

/// GDAL drops a ring without a word if one of its positions has a null, or only one number.
void require_whole_positions(std::string_view text, const Path& path) {
  constexpr std::string_view key = R"("coordinates")";
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at)) {
    at = text.find_first_not_of(": \t\n", at + key.size());
    std::size_t start = at;  // of the innermost list
    for (int depth = 0; at < text.size() && (depth > 0 || text[at] == '['); ++at) {
      if (text[at] == '[') start = at;
      depth += text[at] == '[' ? 1 : 0;
      if (text[at] != ']' || depth-- < 3 || start == std::string_view::npos) continue;
      const std::string_view position = text.substr(start, at - start);
      start = std::string_view::npos;
      if (position.find_first_not_of("[ \t\n") == std::string_view::npos) continue;
      const std::size_t comma = position.find(',');
      if (comma != std::string_view::npos && position.find("null") >= position.find(',', comma + 1)) continue;
      throw InputError(fmt::format("{}:{}: the position {:.60}] needs two numbers", path.string(),
                                   1 + std::ranges::count(text.substr(0, at), '\n'), position));
    }
  }
}

/// GDAL reads only UTF-8, and fails at a line of spaces between features.
std::string plain_geojson(const Path& path) {
  const std::string text = read_text(path, largest_geojson_bytes);
  require_whole_positions(text, path);
  std::istringstream lines(text);
  std::string plain;
  for (std::string line; std::getline(lines, line); plain += line + '\n') trim(line);
  return plain;
}

/// A raster's metadata can name any file or server for its overviews, which GDAL opens with the mask.
bool names_overview_file(GDALDatasetH dataset) {
  return gdal().metadata(dataset, "OVERVIEW_FILE", "OVERVIEWS") != nullptr;
}

/// SQLite's modules can read other files. A GeoPackage needs only the one for its spatial index.
bool has_foreign_tables(GDALDatasetH dataset) {
  OGRLayerH found =
      gdal().query(dataset,
                   "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage = 0 AND sql "
                   "NOT LIKE 'CREATE VIRTUAL TABLE %' || name || '% USING rtree(id, minx, maxx, miny, maxy)'",
                   nullptr, nullptr);
  if (found == nullptr) return false;
  const bool has_any = GdalFeature(gdal().next_feature(found)) != nullptr;
  gdal().end_query(dataset, found);
  return has_any;
}

}  // namespace

bool is_gis_raster(const Path& path) {
  return ends_in(path, {".tif", ".tiff", ".gtiff", ".adf", ".flt", ".bil"}) || is_esri_text_grid(path);
}

bool is_geojson(const Path& path) {
  return ends_in(path, {".geojson", ".json", ".geojsonl", ".geojsons", ".geojsonseq", ".jsonl", ".ndjson"});
}

bool is_vector_map(const Path& path) {
  return is_geojson(path) || ends_in(path, {".shp", ".zip", ".gpkg", ".fgb"});
}

std::vector<Path> side_files_of(const Path& path) {
  std::vector<Path> files;
  const Path stem = Path(path).replace_extension();
  if (ends_in(path, {".shp"})) {
    add_present(stem, {".shx", ".dbf", ".prj", ".cpg"}, files);
  } else if (ends_in(path, {".gpkg"})) {
    add_present(path, {"-wal"}, files);  // it holds the edits of a program that still has the file open
  } else if (ends_in(path, {".adf"})) {
    add_present(path.parent_path() / "", {"hdr.adf", "dblbnd.adf", "sta.adf", "prj.adf"}, files);
    for (const auto& tile : std::filesystem::directory_iterator(absolute(path).parent_path())) {
      const std::string name = lowercase(tile.path().filename().string());
      if (name.ends_with(".adf") && (name.starts_with('w') || name.starts_with('z')))
        files.push_back(path.parent_path() / tile.path().filename());
    }
    std::erase(files, path);
    std::ranges::sort(files);
  } else if (is_regular_file(path) && is_gis_raster(path)) {
    add_present(stem, {".hdr", ".prj", ".tfw", ".tifw", ".tiffw", ".blw", ".wld"}, files);
    add_present(path, {".aux.xml", ".msk"}, files);
  }
  return files;
}

GisFile::PrivateFolder::PrivateFolder() {
  std::string name = absolute(std::filesystem::temp_directory_path()) / "brink-map-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_to_write(name);
  path = name;
}

GisFile::PrivateFolder::~PrivateFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

GisFile::GisFile(const Path& path, Kind kind) : path_(path) {
  require_readable(path);
  const Path shown = folder_.path / path.filename();
  if (is_geojson(path)) {
    write_text(shown, plain_geojson(path));
  } else {
    create_symlink(absolute(path), shown);
  }
  for (const Path& side : side_files_of(path)) create_symlink(absolute(side), folder_.path / side.filename());
  if (kind == Kind::raster) {
    open_raster(shown);
  } else {
    open_vector(shown);
  }
}

void GisFile::open_raster(const Path& shown) {
  for (const Path& side : side_files_of(shown)) {
    if (!ends_in(side, {".msk"})) continue;
    constexpr std::array<const char*, 2> tiff{"GTiff", nullptr};
    const GdalDataset mask(gdal().open(side.c_str(), GDAL_OF_RASTER, tiff.data(), nullptr, nullptr));
    require(mask && !names_overview_file(mask.get()),
            "{}: the mask {} beside it is not a plain GeoTIFF; remove it", path_.string(),
            side.filename().string());
  }
  // Other drivers can refer to further files and to servers.
  constexpr std::array<const char*, 5> drivers{"GTiff", "AAIGrid", "EHdr", "AIG", nullptr};
  constexpr std::array<const char*, 2> options{"@DATATYPE=Float64", nullptr};  // or text is rounded to FP32
  dataset_.reset(gdal().open(shown.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, drivers.data(),
                             options.data(), nullptr));
  require(dataset_ != nullptr, "{} cannot be read as a GeoTIFF or an ESRI grid{}: {}", path_.string(),
          ends_in(path_, {".flt", ".bil"}) ? ", which needs its .hdr file beside it" : "", failure());
  require(!names_overview_file(dataset()),
          "{} refers to another file for its overviews; copy it without, as gdal_translate does",
          path_.string());
  GdalScope::forget_failures();
}

void GisFile::open_vector(const Path& shown) {
  constexpr std::array<const char*, 4> of_text{"GeoJSON", "GeoJSONSeq", "ESRIJSON", nullptr};
  constexpr std::array<const char*, 4> of_others{"ESRI Shapefile", "GPKG", "FlatGeobuf", nullptr};
  constexpr std::array<const char*, 2> options{"@DATE_AS_STRING=YES", nullptr};
  const std::string name = (ends_in(shown, {".zip"}) ? "/vsizip/" : "") + shown.string();
  dataset_.reset(gdal().open(name.c_str(), GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR,
                             (is_geojson(shown) ? of_text : of_others).data(), options.data(), nullptr));
  require(!GdalScope::was_kept_offline(),
          "{} refers to a server, which Brink never contacts; name its crs by an EPSG code", path_.string());
  require(dataset_ != nullptr, "{} cannot be read as a map, so it may be damaged or cut short: {}",
          path_.string(), failure());
  has_unknown_system_ = GdalScope::message().starts_with("PROJ");
  if (has_unknown_system_) GdalScope::forget_failures();
  require_sound();
  const bool is_package = gdal().description(gdal().driver_of(dataset())) == std::string_view("GPKG");
  require(!is_package || !has_foreign_tables(dataset()),
          "{} has a virtual table, which may read other files; export the layer to a new GeoPackage",
          path_.string());
}

void GisFile::require_sound() const {
  if (GdalScope::has_failed())
    throw InputError(fmt::format("{} is cut short or damaged: {}", path_.string(), failure()));
}

std::string GisFile::failure() const {
  std::string message = GdalScope::message();
  const std::string folder = (folder_.path / "").string();
  for (std::size_t at = 0; (at = message.find(folder)) != std::string::npos;)
    message.erase(at, folder.size());
  return message.substr(0, std::min<std::size_t>(message.find('\n'), 300));
}

}  // namespace brink::io
