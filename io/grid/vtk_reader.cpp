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

#include <cmath>

#include "io/grid/vtk.hpp"
#include "io/grid/vtk_index.hpp"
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
  /// Without its opening, which gives a place in VTK's source and an object's address.
  [[nodiscard]] std::string first() const {
    const std::string all = window_->GetOutput();
    const std::size_t start = std::min(all.find("): ") + 3, all.size());
    return all.substr(start, all.find('\n', start) - start);
  }

 private:
  vtkNew<vtkStringOutputWindow> window_;
};

/// VTK reads past the end of raw appended data without a word.
void require_ending(const Path& path) {
  require_readable(path);
  constexpr std::uintmax_t tail = 4096;
  const std::uintmax_t size = std::filesystem::file_size(path);
  const bool ends =
      read_part(path, size - std::min(size, tail), tail).find("</VTKFile>") != std::string::npos;
  require(ends || read_part(path, 0, tail).find("<VTKFile") == std::string::npos,
          "{} is damaged: it was cut off before its closing </VTKFile>", path.string());
}

template <class Reader>
vtkSmartPointer<vtkImageData> read_image(const Path& path) {
  const Complaints complaints;
  const vtkNew<Reader> reader;
  require(reader->CanReadFile(path.c_str()) != 0, "{} is not a VTK image file", path.string());
  const auto check = [&] {
    require(!complaints.any(), "{} is damaged: {}", path.string(), complaints.first());
  };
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

/// Filters that resample put 0 where they found nothing, and mark those places.
void blank(vtkImageData& image, bool of_cells, std::vector<double>& values) {
  vtkDataArray* const valid = image.GetAttributes(of_cells ? vtkDataObject::CELL : vtkDataObject::POINT)
                                  ->GetArray("vtkValidPointMask");
  const bool has_ghosts = image.GetPointGhostArray() != nullptr || image.GetCellGhostArray() != nullptr;
  for (vtkIdType n = 0; n < std::ssize(values); ++n) {
    const bool is_hidden = has_ghosts && (of_cells ? image.IsCellVisible(n) : image.IsPointVisible(n)) == 0;
    if (is_hidden || (valid != nullptr && valid->GetComponent(n, 0) == 0)) values[n] = NAN;
  }
}

}  // namespace

Raster read_vtk_image(const Path& path, const std::string& variable, const Window& window) {
  require_ending(path);
  const bool has_pieces = lowercase(path.extension().string()) == ".pvti";
  if (has_pieces) std::ranges::for_each(read_vtk_pieces(path), require_ending);
  const auto image =
      has_pieces ? read_image<vtkXMLPImageDataReader>(path) : read_image<vtkXMLImageDataReader>(path);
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
  blank(*image, of_points == nullptr, field.values);
  Raster raster = Raster::of(std::move(field), window);
  raster.is_single = array->GetDataType() == VTK_FLOAT;
  return raster;
}

}  // namespace brink::io
