// The routines of GDAL that Brink calls. GDAL brings over a hundred libraries with it, so it is opened only
// for a job that names a file of its formats, or a projection.
#pragma once

#include <cpl_conv.h>
#include <gdal.h>
#include <gdal_alg.h>
#include <ogr_srs_api.h>

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "platform/shared_library.hpp"

namespace brink::io {

struct Gdal {
  SharedLibrary library{
      BRINK_GDAL_SONAME,
      "GeoTIFF, ESRI grids and the key crs need GDAL, so install it or put it on LD_LIBRARY_PATH"};
  BRINK_ROUTINE(register_drivers, GDALAllRegister);
  BRINK_ROUTINE(push_error_handler, CPLPushErrorHandler);
  BRINK_ROUTINE(pop_error_handler, CPLPopErrorHandler);
  BRINK_ROUTINE(quiet_error_handler, CPLQuietErrorHandler);
  BRINK_ROUTINE(reset_error, CPLErrorReset);
  BRINK_ROUTINE(last_error_type, CPLGetLastErrorType);
  BRINK_ROUTINE(last_error_message, CPLGetLastErrorMsg);
  BRINK_ROUTINE(release, VSIFree);

  BRINK_ROUTINE(driver, GDALGetDriverByName);
  BRINK_ROUTINE(open, GDALOpenEx);
  BRINK_ROUTINE(create, GDALCreate);
  BRINK_ROUTINE(close, GDALClose);
  BRINK_ROUTINE(columns, GDALGetRasterXSize);
  BRINK_ROUTINE(rows, GDALGetRasterYSize);
  BRINK_ROUTINE(bands, GDALGetRasterCount);
  BRINK_ROUTINE(transform, GDALGetGeoTransform);
  BRINK_ROUTINE(set_transform, GDALSetGeoTransform);
  BRINK_ROUTINE(projection, GDALGetProjectionRef);
  BRINK_ROUTINE(set_projection, GDALSetProjection);

  BRINK_ROUTINE(band, GDALGetRasterBand);
  BRINK_ROUTINE(description, GDALGetDescription);
  BRINK_ROUTINE(set_description, GDALSetDescription);
  BRINK_ROUTINE(type, GDALGetRasterDataType);
  BRINK_ROUTINE(is_complex, GDALDataTypeIsComplex);
  BRINK_ROUTINE(scale, GDALGetRasterScale);
  BRINK_ROUTINE(offset, GDALGetRasterOffset);
  BRINK_ROUTINE(mask, GDALGetMaskBand);
  BRINK_ROUTINE(set_no_data, GDALSetRasterNoDataValue);
  BRINK_ROUTINE(transfer, GDALRasterIO);

  BRINK_ROUTINE(new_system, OSRNewSpatialReference);
  BRINK_ROUTINE(destroy_system, OSRDestroySpatialReference);
  BRINK_ROUTINE(is_geographic, OSRIsGeographic);
  BRINK_ROUTINE(is_projected, OSRIsProjected);
  BRINK_ROUTINE(import_epsg, OSRImportFromEPSG);
  BRINK_ROUTINE(to_wkt, OSRExportToWktEx);
  BRINK_ROUTINE(angular_unit, OSRGetAngularUnits);
  BRINK_ROUTINE(linear_unit, OSRGetLinearUnits);
  BRINK_ROUTINE(area_of_use, OSRGetAreaOfUse);
  BRINK_ROUTINE(geographic_base, OSRCloneGeogCS);
  BRINK_ROUTINE(set_axis_order, OSRSetAxisMappingStrategy);
  BRINK_ROUTINE(prime_meridian, OSRGetPrimeMeridian);
  BRINK_ROUTINE(new_conversion, OCTNewCoordinateTransformation);
  BRINK_ROUTINE(convert, OCTTransform);
  BRINK_ROUTINE(destroy_conversion, OCTDestroyCoordinateTransformation);
  BRINK_ROUTINE(is_same, OSRIsSameEx);
  BRINK_ROUTINE(drop_height, OSRDemoteTo2D);
  BRINK_ROUTINE(system_name, OSRGetName);
  BRINK_ROUTINE(find_matches, OSRFindMatches);
  BRINK_ROUTINE(free_matches, OSRFreeSRSArray);
  BRINK_ROUTINE(authority, OSRGetAuthorityName);
  BRINK_ROUTINE(code, OSRGetAuthorityCode);

  BRINK_ROUTINE(create_layer, GDALDatasetCreateLayer);
  BRINK_ROUTINE(polygonise, GDALPolygonize);
  BRINK_ROUTINE(next_feature, OGR_L_GetNextFeature);
  BRINK_ROUTINE(destroy_feature, OGR_F_Destroy);
  BRINK_ROUTINE(geometry, OGR_F_GetGeometryRef);
  BRINK_ROUTINE(to_json, OGR_G_ExportToJson);
};

/// Throws if the library cannot be loaded.
const Gdal& gdal();

/// While one lives, GDAL keeps this thread's errors to itself.
class GdalErrors {
 public:
  GdalErrors();
  GdalErrors(const GdalErrors&) = delete;
  GdalErrors& operator=(const GdalErrors&) = delete;
  ~GdalErrors();

  [[nodiscard]] static bool has_failed() { return gdal().last_error_type() >= CE_Failure; }
  [[nodiscard]] static std::string message() { return gdal().last_error_message(); }

 private:
  void (*pop_handler_)();
};

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const { gdal().close(dataset); }
};
using GdalDataset = std::unique_ptr<void, CloseDataset>;

/// A coordinate reference system.
class ReferenceSystem {
 public:
  struct Area {
    double west = -180;
    double south = -90;
    double east = 180;
    double north = 90;
  };

  explicit ReferenceSystem(const std::string& wkt);
  /// Throws InputError unless the EPSG registry has a system of that number.
  explicit ReferenceSystem(int epsg_code);

  [[nodiscard]] bool is_projected() const { return gdal().is_projected(handle_.get()) != 0; }
  [[nodiscard]] bool is_geographic() const { return gdal().is_geographic(handle_.get()) != 0; }
  [[nodiscard]] bool has_degrees() const;
  [[nodiscard]] double metres_per_unit() const { return gdal().linear_unit(handle_.get(), nullptr); }
  /// The whole globe if none is stated.
  [[nodiscard]] Area area_of_use() const;
  /// The longitude east of Greenwich and the latitude, on its own datum, if it has such a point.
  [[nodiscard]] std::optional<std::array<double, 2>> in_degrees(std::array<double, 2> east_and_north) const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string wkt() const;
  /// Such as "EPSG::28992"; empty if no registered system is the same.
  [[nodiscard]] std::string identifier() const;
  /// Whether coordinates mean the same in both.
  [[nodiscard]] bool agrees_with(const ReferenceSystem& other) const;

 private:
  struct Destroy {
    void operator()(OGRSpatialReferenceH system) const { gdal().destroy_system(system); }
  };

  std::unique_ptr<void, Destroy> handle_;
};

}  // namespace brink::io
