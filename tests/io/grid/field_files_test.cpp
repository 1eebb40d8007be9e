#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLPolyDataReader.h>

#include "errors.hpp"
#include "io/grid/hdf5.hpp"
#include "io/grid/vtk.hpp"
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

TEST(Vtk, AnImageHasItsValuesAtTheCellCentres) {
  const Scratch folder;
  const std::vector<double> values = normals(12, 2);
  io::write_vtk_image(folder / "f.vti", grid, {{.name = "a<b & \"c\"", .values = values}});
  const vtkNew<vtkXMLImageDataReader> reader;
  reader->SetFileName((folder / "f.vti").c_str());
  reader->Update();
  vtkDataArray* const array = reader->GetOutput()->GetPointData()->GetArray("a<b & \"c\"");
  ASSERT_NE(array, nullptr);
  for (Index n = 0; n < 12; ++n) {
    Point position{};
    reader->GetOutput()->GetPoint(n, position.data());
    EXPECT_EQ(position, grid.centre(grid.whole().cell(n)));
    EXPECT_EQ(array->GetTuple1(n), values[n]);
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
