#include "io/plot/png.hpp"

#include <vtkBase64Utilities.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPNGWriter.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <vector>

namespace brink::io {

std::string png_url(int width, int height, std::span<const std::uint8_t> pixels) {
  const vtkNew<vtkImageData> image;
  image->SetDimensions(width, height, 1);
  image->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
  std::ranges::copy(pixels, static_cast<std::uint8_t*>(image->GetScalarPointer()));
  const vtkNew<vtkPNGWriter> writer;
  writer->WriteToMemoryOn();
  writer->SetInputData(image);
  writer->Write();

  vtkUnsignedCharArray* const png = writer->GetResult();
  std::vector<unsigned char> encoded(png->GetNumberOfValues() * 4 / 3 + 8);
  encoded.resize(vtkBase64Utilities::Encode(png->GetPointer(0), png->GetNumberOfValues(), encoded.data()));
  return "data:image/png;base64," + std::string(encoded.begin(), encoded.end());
}

}  // namespace brink::io
