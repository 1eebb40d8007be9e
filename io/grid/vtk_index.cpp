// VTK's own .pvti writer needs its parallel modules, and .pvd is ParaView's format, so both are written here.
#include "io/grid/vtk_index.hpp"

#include <fmt/ranges.h>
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
  std::string text = fmt::format("    <PCellData{}{}>\n", first_with(1, "Scalars"), first_with(3, "Vectors"));
  for (const NamedArray& array : arrays) {
    text += fmt::format("      <PDataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                        vtk_type_of(array), escape_markup(array.name), array.components);
  }
  return text + "    </PCellData>\n";
}

std::string index_ending(const char* type) {
  return fmt::format("  </{}>\n</VTKFile>\n", type);
}

void write_index(const Path& path, const char* type, const std::string& attributes, const std::string& body) {
  write_text(
      path, fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" version=\"0.1\">\n  <{0}{1}>\n{2}{3}",
                        type, attributes, body, index_ending(type)));
}

std::string describe_step(const Path& index, const TimeStep& step) {
  const Path file =
      step.file.parent_path() == index.parent_path()
          ? step.file.filename()
          : std::filesystem::relative(step.file, std::filesystem::absolute(index).parent_path());
  return fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", step.time, escape_markup(file.string()));
}

/// Visits the elements under the root's one of that name, if the file has it.
template <class Visit>
void for_each_element(const Path& path, const char* parent, const Visit& visit) {
  vtkObject::GlobalWarningDisplayOff();
  const auto root = vtk::TakeSmartPointer(vtkXMLUtilities::ReadElementFromFile(path.c_str()));
  vtkXMLDataElement* const list = root != nullptr ? root->FindNestedElementWithName(parent) : nullptr;
  for (int i = 0; list != nullptr && i < list->GetNumberOfNestedElements(); ++i)
    visit(*list->GetNestedElement(i));
}

}  // namespace

Path piece_name(const Path& path, std::size_t rank) {
  return path.stem() / fmt::format("piece_{}.vti", rank);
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
      body += fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n",
                          fmt::join(vtk_extent(grid, pieces[rank]), " "),
                          escape_markup(piece_name(path, rank).string()));
    }
    write_index(path, "PImageData",
                fmt::format(R"( WholeExtent="{}" GhostLevel="0" Origin="{}" Spacing="{} {} {}")",
                            fmt::join(vtk_extent(grid, grid.whole()), " "), fmt::join(vtk_origin(grid), " "),
                            grid.spacing(0), grid.spacing(1), grid.spacing(2)),
                body);
  });
}

void write_vtk_series(const Path& path, const std::vector<TimeStep>& steps) {
  std::string body;
  for (const TimeStep& step : steps) body += describe_step(path, step);
  write_index(path, "Collection", "", body);
}

void extend_vtk_series(const Path& path, const TimeStep& step) {
  const std::string ending = index_ending("Collection");
  const std::string line = describe_step(path, step);
  const std::uintmax_t size = std::filesystem::file_size(path);
  // Blanks after the end are valid XML, so a full disk or a kill between these two writes does no harm.
  append_text(path, std::string(line.size(), ' '));
  overwrite_text(path, size - ending.size(), line + ending);
}

std::vector<TimeStep> read_vtk_series(const Path& path) {
  std::vector<TimeStep> steps;
  for_each_element(path, "Collection", [&](vtkXMLDataElement& element) {
    const char* const time = element.GetAttribute("timestep");
    const char* const file = element.GetAttribute("file");
    if (time != nullptr && file != nullptr)
      steps.push_back({.time = std::strtod(time, nullptr), .file = path.parent_path() / file});
  });
  return steps;
}

std::vector<Path> read_vtk_pieces(const Path& path) {
  std::vector<Path> pieces;
  for_each_element(path, "PImageData", [&](vtkXMLDataElement& element) {
    if (const char* const file = element.GetAttribute("Source")) pieces.push_back(path.parent_path() / file);
  });
  return pieces;
}

}  // namespace brink::io
