// VTK's own .pvti writer needs its parallel modules, and .pvd is ParaView's format, so both are written here.
#include "io/grid/vtk_index.hpp"

#include <fmt/format.h>
#include <vtkSmartPointer.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLUtilities.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "io/grid/vtk.hpp"
#include "io/markup.hpp"
#include "platform/mpi/messages.hpp"

namespace brink::io {
namespace {

std::string describe_arrays(const Arrays& arrays) {
  const auto first_with = [&](int components, const char* role) {
    const auto found = std::ranges::find(arrays, components, &NamedArray::components);
    return found == arrays.end() ? "" : fmt::format(" {}=\"{}\"", role, escape_markup(found->name));
  };
  std::string text =
      fmt::format("    <PPointData{}{}>\n", first_with(1, "Scalars"), first_with(3, "Vectors"));
  for (const NamedArray& array : arrays) {
    text += fmt::format("      <PDataArray type=\"Float64\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                        escape_markup(array.name), array.components);
  }
  return text + "    </PPointData>\n";
}

void write_index(const Path& path, const char* type, const std::string& attributes, const std::string& body) {
  write_text(path, fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" version=\"0.1\">\n"
                               "  <{0}{1}>\n{2}  </{0}>\n</VTKFile>\n",
                               type, attributes, body));
}

}  // namespace

Path piece_name(const Path& path, std::size_t rank) {
  return path.stem() / fmt::format("piece_{}.vti", rank);
}

Block vtk_piece(const Grid& grid, Block block) {
  for (Index& cells : block.cells) ++cells;
  return block.overlap(grid.whole());
}

void write_vtk_pieces(const Path& path, const Grid& grid, const Block& piece, const Arrays& arrays,
                      const Communicator& ranks) {
  const std::vector<Block> pieces = gather_blocks(piece, ranks);
  ranks.on_root([&] { std::filesystem::create_directories(path.parent_path() / path.stem()); });
  ranks.together(
      [&] { write_vtk_image(path.parent_path() / piece_name(path, ranks.rank()), grid, piece, arrays); });
  ranks.on_root([&] {
    std::string body = describe_arrays(arrays);
    for (std::size_t rank = 0; rank < pieces.size(); ++rank) {
      body +=
          fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n", fmt::join(vtk_extent(pieces[rank]), " "),
                      escape_markup(piece_name(path, rank).string()));
    }
    write_index(path, "PImageData",
                fmt::format(R"( WholeExtent="{}" GhostLevel="0" Origin="{}" Spacing="{} {} {}")",
                            fmt::join(vtk_extent(grid.whole()), " "), fmt::join(grid.centre({0, 0, 0}), " "),
                            grid.spacing(0), grid.spacing(1), grid.spacing(2)),
                body);
  });
}

void write_vtk_series(const Path& path, const std::vector<TimeStep>& steps) {
  const Path folder = std::filesystem::absolute(path).parent_path();
  std::string body;
  for (const TimeStep& step : steps) {
    const bool is_beside = step.file.parent_path() == path.parent_path();
    const Path file = is_beside ? step.file.filename() : std::filesystem::relative(step.file, folder);
    body +=
        fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", step.time, escape_markup(file.string()));
  }
  write_index(path, "Collection", "", body);
}

std::vector<TimeStep> read_vtk_series(const Path& path) {
  vtkObject::GlobalWarningDisplayOff();
  const auto root = vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromFile(path.c_str()));
  vtkXMLDataElement* const collection =
      root != nullptr ? root->FindNestedElementWithName("Collection") : nullptr;
  std::vector<TimeStep> steps;
  for (int i = 0; collection != nullptr && i < collection->GetNumberOfNestedElements(); ++i) {
    const char* const time = collection->GetNestedElement(i)->GetAttribute("timestep");
    const char* const file = collection->GetNestedElement(i)->GetAttribute("file");
    if (time == nullptr || file == nullptr) continue;
    steps.push_back({.time = std::strtod(time, nullptr), .file = path.parent_path() / file});
  }
  return steps;
}

}  // namespace brink::io
