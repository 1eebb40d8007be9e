#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkLogger.h>
#include <vtkMatrix3x3.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLPImageDataReader.h>

#include "io/grid/vtk.hpp"
#include "io/spelling.hpp"
#include "platform/contains.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

/// VTK's readers report damage only as text, which this collects while it lives.
class Complaints {
 public:
  Complaints() {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkOutputWindow::SetInstance(window_);
    vtkObject::GlobalWarningDisplayOn();
  }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints() { vtkObject::GlobalWarningDisplayOff(); }

  [[nodiscard]] bool any() const { return !window_->GetOutput().empty(); }

 private:
  vtkNew<vtkStringOutputWindow> window_;
};

template <class Reader>
vtkSmartPointer<vtkImageData> read_image(const Path& path) {
  const Complaints complaints;
  const vtkNew<Reader> reader;
  const bool is_image = reader->CanReadFile(path.c_str()) != 0;
  const auto check = [&] {
    require(is_image && !complaints.any(), "{} is damaged, or is not a VTK image file", path.string());
  };
  check();
  reader->SetFileName(path.c_str());
  reader->UpdateInformation();
  check();

  std::array<int, 6> extent{};
  vtkStreamingDemandDrivenPipeline::GetWholeExtent(reader->GetOutputInformation(0), extent.data());
  double bytes = sizeof(double) * (3.0 + reader->GetNumberOfPointArrays() + reader->GetNumberOfCellArrays());
  for (std::size_t axis = 0; axis < 3; ++axis) bytes *= 1.0 + extent[2 * axis + 1] - extent[2 * axis];
  require_memory(Device::cpu, bytes, "reading " + path.string(), "use a coarser field");
  reader->Update();
  check();
  return reader->GetOutput();
}

Words scalar_names(vtkImageData& image) {
  Words names;
  for (vtkFieldData* data : std::array<vtkFieldData*, 2>{image.GetPointData(), image.GetCellData()}) {
    for (int i = 0; i < data->GetNumberOfArrays(); ++i) {
      vtkDataArray* const array = data->GetArray(i);
      if (array != nullptr && array->GetName() != nullptr && array->GetNumberOfComponents() == 1)
        names.emplace_back(array->GetName());
    }
  }
  return names;
}

/// The axes along which the image has more than one point.
Grid grid_of(vtkImageData& image, bool of_cells) {
  Grid grid{.dimensions = 0};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double first = image.GetExtent()[2 * axis];
    const double last = image.GetExtent()[2 * axis + 1];
    if (last == first) continue;
    const double margin = of_cells ? 0 : 0.5;
    grid.cells[grid.dimensions] = static_cast<Index>(last - first + 2 * margin);
    grid.lower[grid.dimensions] = image.GetOrigin()[axis] + (first - margin) * image.GetSpacing()[axis];
    grid.upper[grid.dimensions++] = image.GetOrigin()[axis] + (last + margin) * image.GetSpacing()[axis];
  }
  return grid;
}

}  // namespace

Field read_vtk_image(const Path& path, const std::string& variable) {
  require_readable(path);
  const auto image = lowercase(path.extension().string()) == ".pvti"
                         ? read_image<vtkXMLPImageDataReader>(path)
                         : read_image<vtkXMLImageDataReader>(path);
  const Words names = scalar_names(*image);
  require(!names.empty(), "{} holds no scalar variable", path.string());
  if (!contains(names, variable)) {
    throw InputError(
        fmt::format("{} has no scalar variable '{}'; {}", path.string(), variable, suggest(variable, names)));
  }
  vtkDataArray* const of_points = image->GetPointData()->GetArray(variable.c_str());
  vtkDataArray* const array =
      of_points != nullptr ? of_points : image->GetCellData()->GetArray(variable.c_str());
  const Grid grid = grid_of(*image, of_points == nullptr);
  require(grid.dimensions > 0 && array->GetNumberOfValues() == grid.size(),
          "{} does not hold a field on a grid", path.string());
  require(image->GetDirectionMatrix()->IsIdentity() && is_positive(grid.smallest_spacing()),
          "{} is rotated or mirrored; resample it to an image along x, y and z", path.string());
  Field field = Field::zeros(grid, grid.whole());
  for (Index n = 0; n < grid.size(); ++n) field.values[n] = array->GetComponent(n, 0);
  return field;
}

}  // namespace brink::io
