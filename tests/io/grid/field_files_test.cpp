#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLPolyDataReader.h>

#include <bit>

#include "errors.hpp"
#include "io/grid/hdf5.hpp"
#include "io/grid/vtk.hpp"
#include "io/grid/vtk_index.hpp"
#include "io/plot/report.hpp"
#include "numbers.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

const Grid grid{.dimensions = 2, .cells = {4, 3, 1}, .lower = {-1, 10, 0}, .upper = {1, 13, 1}};

TEST(Hdf5, AFieldReadsBackWithItsGrid) {
  const Scratch folder;
  io::write_hdf5(folder / "f.h5", grid, {{.name = "rho", .values = normals(12, 1)}}, {});
  const Field field = io::read_hdf5_field(folder / "f.h5", "rho");
  EXPECT_EQ(field.grid, grid);
  EXPECT_EQ(field.values, normals(12, 1));
  EXPECT_THAT(error_of([&] { return io::read_hdf5_field(folder / "f.h5", "density"); }),
              HasSubstr("(valid: rho)"));

  std::filesystem::resize_file(folder / "f.h5", 1000);
  EXPECT_THAT(error_of([&] { return io::read_hdf5_field(folder / "f.h5", "rho"); }), HasSubstr("is damaged"));
}

TEST(Vtk, AnImageHasTheGridsCells) {
  const Scratch folder;
  const std::vector<double> values = normals(12, 2);
  io::write_vtk_image(folder / "f.vti", grid, {{.name = "a<b & \"c\"", .values = values}});
  const vtkNew<vtkXMLImageDataReader> reader;
  reader->SetFileName((folder / "f.vti").c_str());
  reader->Update();
  vtkDataArray* const array = reader->GetOutput()->GetCellData()->GetArray("a<b & \"c\"");
  ASSERT_NE(array, nullptr);
  for (Index n = 0; n < 12; ++n) {
    std::array<double, 6> bounds{};
    reader->GetOutput()->GetCellBounds(n, bounds.data());
    const Point centre = grid.centre(grid.whole().cell(n));
    EXPECT_THAT(bounds, ::testing::ElementsAre(centre[0] - 0.25, centre[0] + 0.25, centre[1] - 0.5,
                                               centre[1] + 0.5, 0, 0));
    EXPECT_EQ(array->GetTuple1(n), values[n]);
  }
}

TEST(Vtk, ItsOwnReaderTakesArraysOfManyBlocks) {
  const Scratch folder;
  // A whole number of blocks, one value more, and more blocks than are compressed at once.
  for (const Index size : {Index{1} << 16, (Index{1} << 16) + 1, (Index{1} << 21) + 12345}) {
    std::vector<double> values = normals(size, 3);
    std::fill_n(values.begin() + 1000, 50000, 1.5);
    io::write_vtk_image(folder / "f.vti", {.cells = {size, 1, 1}},
                        {{.name = "a", .values = values}, {.name = "b", .values = values}});
    const vtkNew<vtkXMLImageDataReader> reader;
    reader->SetFileName((folder / "f.vti").c_str());
    reader->Update();
    vtkDataArray* const array = reader->GetOutput()->GetCellData()->GetArray("b");
    ASSERT_NE(array, nullptr);
    ASSERT_EQ(array->GetNumberOfTuples(), size);
    Index wrong = 0;
    for (Index n = 0; n < size; ++n) wrong += array->GetTuple1(n) != values[n] ? 1 : 0;
    EXPECT_EQ(wrong, 0) << size;
  }
}

TEST(Vtk, ABoxReachesTheGround) {
  const Scratch folder;
  const Grid box{.dimensions = 3, .cells = {8, 8, 8}};
  io::write_vtk_image(folder / "f.vti", box, {{.name = "rho", .values = std::vector(512, 1.0)}});
  const vtkNew<vtkXMLImageDataReader> reader;
  reader->SetFileName((folder / "f.vti").c_str());
  reader->Update();
  EXPECT_THAT(std::span(reader->GetOutput()->GetBounds(), 6), ::testing::ElementsAre(0, 1, 0, 1, 0, 1));
  EXPECT_EQ(reader->GetOutput()->GetNumberOfCells(), 512);
}

TEST(Vtk, ASeriesThatIsExtendedIsTheOneWrittenWhole) {
  const Scratch folder;
  const std::vector<io::TimeStep> steps{
      {0, folder / "a.vti"}, {0.25, folder / "b&c.vti"}, {1, folder / "d.vti"}};
  io::write_vtk_series(folder / "whole.pvd", steps);
  io::write_vtk_series(folder / "grown.pvd", {});
  for (const io::TimeStep& step : steps) io::extend_vtk_series(folder / "grown.pvd", step);
  EXPECT_EQ(io::read_bytes(folder / "grown.pvd"), io::read_bytes(folder / "whole.pvd"));
}

TEST(Hdf5, AChangeToAnyValueIsFound) {
  const Scratch folder;
  const std::vector<double> values = normals(12, 1);
  io::write_hdf5(folder / "f.h5", grid, {{.name = "rho", .values = values}}, {});
  const std::string bytes = io::read_bytes(folder / "f.h5");
  const std::size_t start = bytes.find(std::bit_cast<std::array<char, 8>>(values[0]).data(), 0, 8);
  ASSERT_NE(start, std::string::npos);
  for (std::size_t offset = 0; offset < sizeof(double) * values.size(); ++offset) {
    std::string changed = bytes;
    changed[start + offset] ^= 1;
    const io::Path path = folder.write("changed.h5", changed);
    EXPECT_THAT(error_of([&] { return io::read_hdf5_field(path, "rho"); }), HasSubstr("checksum"));
    EXPECT_THAT(error_of([&] { return io::read_hdf5_raster(path, "rho", {{-1, 10}, {0, 11}}); }),
                HasSubstr("checksum"));
  }
}

TEST(Vtk, AnOutlineRunsBetweenTheCells) {
  const Scratch folder;
  const io::NamedArray left_column{.name = "mask", .values = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}};
  io::write_vtk_outlines(folder / "c.vtp", grid,
                         {{.name = "empty", .values = std::vector(12, 0.0)}, left_column}, "which");
  const vtkNew<vtkXMLPolyDataReader> reader;
  reader->SetFileName((folder / "c.vtp").c_str());
  reader->Update();
  vtkPolyData* const lines = reader->GetOutput();
  ASSERT_EQ(lines->GetNumberOfPoints(), 3);
  for (Index n = 0; n < 3; ++n) {
    EXPECT_EQ(lines->GetPoint(n)[0], -0.5);
    EXPECT_EQ(lines->GetPointData()->GetArray("which")->GetTuple1(n), 1);
  }
}

TEST(Files, AFailedWriteNamesTheFile) {
  const Scratch folder;
  const auto failure = [](const auto& write) { return error_of<std::runtime_error>(write); };
  EXPECT_THAT(failure([&] { io::write_hdf5(folder / "none/f.h5", grid, {}, {}); }),
              HasSubstr("none/f.h5: No such file"));
  EXPECT_THAT(failure([&] { io::write_vtk_image(folder / "none/f.vti", grid, {}); }),
              HasSubstr("cannot write"));
  EXPECT_THAT(failure([&] { io::write_text(folder / "none/f.txt", "text"); }), HasSubstr("cannot write"));
}

TEST(Report, KeepsUsersTextAsText) {
  io::Report report("<script>");
  report.table({{"<script>"}});
  EXPECT_THAT(report.html(), AllOf(HasSubstr("&lt;script&gt;"), ::testing::Not(HasSubstr("<script>"))));
}

TEST(VtkImages, ReadBackAndAreRefusedWhenCutShort) {
  const Scratch folder;
  const Grid wide{.dimensions = 2, .cells = {40, 30, 1}, .lower = {-2, 1, 0}, .upper = {3, 16, 1}};
  const std::vector<double> values = wide.centres().column(0);
  const io::Path path = folder / "field.vti";
  io::write_vtk_image(path, wide, {{.name = "a<b", .values = values}});
  EXPECT_EQ(io::read_vtk_image(path, "a<b").grid, wide);
  EXPECT_EQ(io::read_vtk_image(path, "a<b").values, values);
  EXPECT_THAT(error_of([&] { return io::read_vtk_image(path, "c"); }), HasSubstr("a<b"));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) * 3 / 4);
  EXPECT_THAT(error_of([&] { return io::read_vtk_image(path, "a<b"); }), HasSubstr("damaged"));
}

}  // namespace
}  // namespace brink::testing
