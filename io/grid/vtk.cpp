#include "io/grid/vtk.hpp"

#include <vtkAppendPolyData.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkContourFilter.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLPolyDataWriter.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "io/markup.hpp"

namespace brink::io {
namespace {

/// Shares the values, which must outlive the data set.
void attach(vtkDataSetAttributes* to, const NamedArray& array) {
  const vtkNew<vtkDoubleArray> wrapper;
  wrapper->SetName(escape_markup(array.name).c_str());  // VTK copies names into its XML as they are
  wrapper->SetNumberOfComponents(array.components);
  wrapper->SetArray(const_cast<double*>(array.values.data()), std::ssize(array.values), 1);
  if (array.components == 1 && to->GetScalars() == nullptr) {
    to->SetScalars(wrapper);
  } else if (array.components == 3 && to->GetVectors() == nullptr) {
    to->SetVectors(wrapper);
  } else {
    to->AddArray(wrapper);
  }
}

/// An image whose points are the cells' centres, because contours are drawn between points.
vtkSmartPointer<vtkImageData> centres_of(const Grid& grid) {
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetSpacing(grid.spacing(0), grid.spacing(1), grid.spacing(2));
  image->SetDimensions(static_cast<int>(grid.cells[0]), static_cast<int>(grid.cells[1]),
                       static_cast<int>(grid.cells[2]));
  image->SetOrigin(grid.centre({0, 0, 0}).data());
  return image;
}

/// Through memory, because VTK's writer can crash when a disk fills.
void write(const Path& path, vtkDataSet* data) {
  vtkObject::GlobalWarningDisplayOff();
  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->WriteToOutputStringOn();
  writer->SetInputData(data);
  writer->SetDataModeToBinary();  // some ParaView builds read nothing from the default appended mode
  writer->SetHeaderTypeToUInt64();
  writer->SetCompressorTypeToLZ4();
  if (writer->Write() == 0) fail_to_write(path);
  write_text(path, writer->GetOutputString());
}

}  // namespace

std::array<int, 6> vtk_extent(const Grid& grid, const Block& block) {
  std::array<int, 6> extent{};
  for (std::size_t axis = 0; std::cmp_less(axis, grid.dimensions); ++axis) {
    extent[2 * axis] = static_cast<int>(block.offset[axis]);
    extent[2 * axis + 1] = static_cast<int>(block.offset[axis] + block.cells[axis]);
  }
  return extent;
}

Point vtk_origin(const Grid& grid) {
  Point origin{};
  std::copy_n(grid.lower.begin(), grid.dimensions, origin.begin());
  return origin;
}

void write_vtk_points(const Path& path, const Table& points, const Arrays& arrays) {
  const vtkNew<vtkPoints> positions;
  positions->SetDataTypeToDouble();
  const vtkNew<vtkCellArray> vertices;
  for (Index row = 0; row < points.rows(); ++row) {
    Point position{};
    std::ranges::copy(points.row(row), position.begin());
    vertices->InsertNextCell({positions->InsertNextPoint(position.data())});
  }
  const vtkNew<vtkPolyData> cloud;
  cloud->SetPoints(positions);
  cloud->SetVerts(vertices);
  for (const NamedArray& array : arrays) attach(cloud->GetPointData(), array);
  write(path, cloud);
}

void write_vtk_surface(const Path& path, const Grid& grid, const Surface& surface) {
  const vtkNew<vtkPoints> positions;
  positions->SetDataTypeToDouble();
  const Block corners{.cells = {grid.cells[0] + 1, grid.cells[1] + 1, grid.cells[2] + 1}};
  std::unordered_map<Index, vtkIdType> known;
  const auto point_at = [&](const Index3& corner) {
    const auto [found, is_new] = known.emplace(corners.number(corner), positions->GetNumberOfPoints());
    Point position = grid.centre(corner);
    for (int axis = 0; axis < grid.dimensions; ++axis) position[axis] -= grid.spacing(axis) / 2;
    if (is_new) positions->InsertNextPoint(position.data());
    return found->second;
  };

  const vtkNew<vtkCellArray> faces;
  for (const auto& [cell, side] : surface.faces) {
    const int axis = side / 2;
    const int first = (axis + 1 + (grid.dimensions == 3 ? side % 2 : 0)) % grid.dimensions;
    const int count = 1 << (grid.dimensions - 1);
    faces->InsertNextCell(count);
    for (int n = 0; n < count; ++n) {
      Index3 corner = cell;
      corner[axis] += side % 2;
      if (n == 1 || n == 2) ++corner[first];
      if (n >= 2) ++corner[3 - axis - first];
      faces->InsertCellPoint(point_at(corner));
    }
  }
  const vtkNew<vtkPolyData> data;
  data->SetPoints(positions);
  if (grid.dimensions == 1) data->SetVerts(faces);
  if (grid.dimensions == 2) data->SetLines(faces);
  if (grid.dimensions == 3) data->SetPolys(faces);
  for (const NamedArray& array : surface.arrays) attach(data->GetCellData(), array);
  write(path, data);
}

void write_vtk_outlines(const Path& path, const Grid& grid, const Arrays& masks, const std::string& label,
                        const std::vector<double>& numbers) {
  const vtkNew<vtkAppendPolyData> outlines;
  for (std::size_t i = 0; i < masks.size(); ++i) {
    const auto image = centres_of(grid);
    attach(image->GetPointData(), masks[i]);
    const vtkNew<vtkContourFilter> contour;
    contour->SetInputData(image);
    contour->SetValue(0, 0.5);
    contour->ComputeScalarsOff();
    contour->ComputeNormalsOff();
    contour->Update();

    vtkPolyData* const outline = contour->GetOutput();
    const vtkNew<vtkDoubleArray> labels;
    labels->SetName(label.c_str());
    labels->SetNumberOfValues(outline->GetNumberOfPoints());
    labels->FillValue(numbers.empty() ? static_cast<double>(i) : numbers[i]);
    outline->GetPointData()->Initialize();
    outline->GetPointData()->SetScalars(labels);
    outlines->AddInputData(outline);
  }
  outlines->Update();
  write(path, outlines->GetOutput());
}

}  // namespace brink::io
