#pragma once

#include <string>

#include "io/files.hpp"
#include "io/geo/gdal.hpp"

namespace brink::io {

/// A user's file, opened by GDAL. GDAL opens many files that lie beside one, with any of its drivers, and
/// those may name servers. So it is shown a private folder, which holds only the file and its side_files_of.
class GisFile {
 public:
  enum class Kind { raster, vector };

  /// Throws InputError, naming the file.
  GisFile(const Path& path, Kind kind);

  [[nodiscard]] GDALDatasetH dataset() const { return dataset_.get(); }
  [[nodiscard]] const Path& path() const { return path_; }
  /// Whether it names a coordinate system that GDAL does not know.
  [[nodiscard]] bool has_unknown_system() const { return has_unknown_system_; }
  /// Throws InputError if GDAL has failed since the file was opened.
  void require_sound() const;
  /// GDAL's message, without the private folder's name.
  [[nodiscard]] std::string failure() const;

 private:
  struct PrivateFolder {
    PrivateFolder();
    PrivateFolder(const PrivateFolder&) = delete;
    PrivateFolder& operator=(const PrivateFolder&) = delete;
    ~PrivateFolder();

    Path path;
  };

  void open_raster(const Path& shown);
  void open_vector(const Path& shown);

  Path path_;
  GdalScope scope_;
  PrivateFolder folder_;
  GdalDataset dataset_;
  bool has_unknown_system_ = false;
};

}  // namespace brink::io
