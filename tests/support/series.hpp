#pragma once

#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkNew.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <vector>

#include "io/grid/vtk_index.hpp"

namespace brink::testing {

/// An array of a .vti or .pvti file, as VTK reads it; empty if it cannot.
inline std::vector<double> vtk_values(const io::Path& path, const char* name) {
  const vtkNew<vtkXMLGenericDataObjectReader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  vtkDataSet* const data = reader->GetOutputAsDataSet();
  vtkDataArray* const array = data != nullptr ? data->GetCellData()->GetArray(name) : nullptr;
  std::vector<double> values;
  for (vtkIdType n = 0; array != nullptr && n < array->GetNumberOfValues(); ++n) {
    values.push_back(array->GetVariantValue(n).ToDouble());
  }
  return values;
}

/// Each step of a .pvd file, as its time followed by its density.
inline std::vector<std::vector<double>> density_series(const io::Path& path) {
  std::vector<std::vector<double>> series;
  for (const io::TimeStep& step : io::read_vtk_series(path)) {
    series.push_back(vtk_values(step.file, "rho"));
    series.back().insert(series.back().begin(), step.time);
  }
  return series;
}

}  // namespace brink::testing
