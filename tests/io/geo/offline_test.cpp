// No map may reach a server, or bring in a file that the job does not list.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "errors.hpp"
#include "io/config/job_reader.hpp"
#include "io/geo/features.hpp"
#include "io/geo/projection.hpp"
#include "maps.hpp"

namespace brink::testing {
namespace {

/// It listens on this machine alone, and hangs up on whoever calls.
class Listener {
 public:
  Listener() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof(address);
    if (bind(socket_, any, size) != 0 || listen(socket_, 8) != 0 || getsockname(socket_, any, &size) != 0)
      throw std::runtime_error("cannot listen");
    url_ = fmt::format("http://127.0.0.1:{}/a", ntohs(address.sin_port));
    thread_ = std::jthread([this] {
      for (int caller = 0; (caller = accept(socket_, nullptr, nullptr)) >= 0; close(caller)) ++calls_;
    });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] int calls() const { return calls_; }

 private:
  int socket_;
  std::string url_;
  std::atomic<int> calls_ = 0;
  std::jthread thread_;
};

class MapsOffline : public ::testing::Test {
 protected:
  MapsOffline() { std::filesystem::copy_file("tests/data/users_files/gis/elevation.tif", folder / "a.tif"); }

  [[nodiscard]] io::Raster raster() const { return io::read_gis_raster(folder / "a.tif", ""); }

  [[nodiscard]] std::vector<io::Path> listed(const std::string& name) const {
    io::JobReader job(io::Document::parse("file: " + name, folder / "job.yaml"));
    job["file"].file();
    return job.files();
  }

  /// Brink has not called, where GDAL's own tool does.
  void expect_only_a_call_from(const std::string& tool) const {
    EXPECT_EQ(server.calls(), 0);
    run_tool(folder, fmt::format("no_proxy=127.0.0.1 {} || true", tool));
    EXPECT_GT(server.calls(), 0);
  }

  Scratch folder;
  Listener server;
};

TEST_F(MapsOffline, RefuseAMaskThatIsAVirtualRaster) {
  folder.write("a.tif.msk", fmt::format(R"(<VRTDataset rasterXSize="12" rasterYSize="8">
<Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata><VRTRasterBand dataType="Byte" band="1"><SimpleSource>
<SourceFilename>/vsicurl/{}.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
                                        server.url()));
  EXPECT_THAT(error_of([&] { return raster(); }), HasSubstr("a.tif.msk beside it is not a plain GeoTIFF"));
  expect_only_a_call_from("gdal_translate -b mask a.tif b.tif");
}

TEST_F(MapsOffline, DoNotOpenOverviews) {
  const std::string remote =
      fmt::format(R"(<VRTDataset rasterXSize="6" rasterYSize="4"><VRTRasterBand dataType="Byte" band="1">
<SimpleSource><SourceFilename>/vsicurl/{}.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
                  server.url());
  folder.write("a.tif.ovr", remote);
  EXPECT_EQ(raster().values.size(), 96U);
  EXPECT_EQ(listed("a.tif").size(), 1U);
  std::filesystem::remove(folder / "a.tif.ovr");
  folder.write("a.tif.aux.xml", fmt::format(R"(<PAMDataset><Metadata domain="OVERVIEWS">
<MDI key="OVERVIEW_FILE">/vsicurl/{}.tif</MDI></Metadata></PAMDataset>)",
                                            server.url()));
  EXPECT_THAT(error_of([&] { return raster(); }), HasSubstr("another file for its overviews"));
  expect_only_a_call_from("gdalinfo a.tif");
}

TEST_F(MapsOffline, DoNotFetchALinkedSystem) {
  folder.write(
      "a.geojson",
      fmt::format(
          R"({{"type": "FeatureCollection", "crs": {{"type": "link", "properties": {{"href": "{}"}}}}, "features": [{}]}})",
          server.url(), rectangle({0, 0}, {1, 1})));
  EXPECT_THAT(error_of([&] { return io::survey_vector_map(folder / "a.geojson", ""); }),
              HasSubstr("refers to a server"));
  expect_only_a_call_from("ogrinfo -al a.geojson");
}

TEST_F(MapsOffline, DoNotFollowAVirtualLayerOrAGridFile) {
  folder.write("b.geojson", geojson({rectangle({0, 0}, {1, 1})}));
  folder.write(
      "a.json",
      R"(<OGRVRTDataSource><OGRVRTLayer name="b"><SrcDataSource relativeToVRT="1">b.geojson</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>)");
  EXPECT_THAT(error_of([&] { return io::survey_vector_map(folder / "a.json", ""); }),
              HasSubstr("cannot be read as a map"));
  run_tool(folder,
           "ogr2ogr a.gpkg b.geojson && ogrinfo a.gpkg -sql 'CREATE VIRTUAL TABLE notes USING fts4(text)'");
  EXPECT_THAT(error_of([&] { return io::survey_vector_map(folder / "a.gpkg", ""); }),
              HasSubstr("has a virtual table"));
  folder.write("c.geojson", geojson({rectangle({0, 0}, {1, 1})}, "+proj=longlat +ellps=airy +nadgrids=@" +
                                                                     (folder / "shift.gsb").string()));
  const std::string system = io::survey_vector_map(folder / "c.geojson", "").system;
  EXPECT_THAT(error_of([&] { return io::Reprojection(system, io::world_degrees()); }),
              HasSubstr("refers to another file"));
}

TEST_F(MapsOffline, ListTheSideFilesThatTheyRead) {
  run_tool(folder,
           "gdal_translate -a_nodata none -mask mask --config GDAL_TIFF_INTERNAL_MASK NO -co "
           "PROFILE=BASELINE -co TFW=YES a.tif b.tif");
  EXPECT_THAT(listed("b.tif"),
              ::testing::UnorderedElementsAre(folder / "b.tif", folder / "b.tfw", folder / "b.tif.aux.xml",
                                              folder / "b.tif.msk"));
  const io::Raster copy = io::read_gis_raster(folder / "b.tif", "");
  EXPECT_EQ(std::ranges::count_if(copy.values, [](double value) { return std::isnan(value); }), 1);
  EXPECT_EQ(copy.grid, raster().grid);
}

}  // namespace
}  // namespace brink::testing
