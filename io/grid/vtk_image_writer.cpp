// A .vti file, as VTK's own writer makes it in binary mode with LZ4. That one compresses and encodes on one
// thread, at a fifth of a disk's speed; this calls the same codecs on all.
#include <fmt/ranges.h>
#include <vtkBase64Utilities.h>
#include <vtkDataSetAttributes.h>
#include <vtkLZ4DataCompressor.h>
#include <vtkNew.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <fstream>
#include <span>

#include "io/grid/vtk.hpp"
#include "io/markup.hpp"
#include "platform/device/portable.hpp"

namespace brink::io {
namespace {

using Bytes = std::span<const unsigned char>;

constexpr std::size_t block_bytes = std::size_t{1} << 18;
constexpr std::size_t blocks_at_once = 64;

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const unsigned char*>(values.data()), values.size() * sizeof(T)};
}

/// Writes arrays' compressed blocks, in buffers that it uses again.
class BlockWriter {
 public:
  explicit BlockWriter(std::ofstream& file) : file_(&file) {}

  /// The header lists the blocks' sizes, so it is written again after them.
  void write(Bytes bytes) {
    const std::size_t count = divide_up(bytes.size(), block_bytes);
    std::vector<std::uint64_t> header{count, block_bytes, bytes.size() % block_bytes};
    header.resize(3 + count);
    const auto start = file_->tellp();
    encode(bytes_of(header));
    for (std::size_t first = 0; first < count; first += blocks_at_once) {
      compress(bytes.subspan(first * block_bytes),
               std::span(header).subspan(3 + first, std::min(blocks_at_once, count - first)));
      // Base64 takes three bytes at a time, and may be padded only at the array's end.
      const std::size_t ready = first + blocks_at_once >= count ? waiting_.size() : waiting_.size() / 3 * 3;
      encode(Bytes(waiting_).first(ready));
      waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(ready));
    }
    file_->seekp(start);
    encode(bytes_of(header));
    file_->seekp(0, std::ios::end);
  }

 private:
  void compress(Bytes bytes, std::span<std::uint64_t> sizes) {
    const std::size_t room = compressor_->GetMaximumCompressionSpace(std::min(block_bytes, bytes.size()));
    blocks_.resize(std::max(blocks_.size(), room * sizes.size()));
#pragma omp parallel for schedule(dynamic) if (sizes.size() > 1)
    for (std::size_t n = 0; n < sizes.size(); ++n) {
      const Bytes rest = bytes.subspan(n * block_bytes);
      sizes[n] =
          compressor_->Compress(rest.data(), std::min(block_bytes, rest.size()), &blocks_[n * room], room);
    }
    for (std::size_t n = 0; n < sizes.size(); ++n)
      waiting_.insert(waiting_.end(), &blocks_[n * room], &blocks_[n * room] + sizes[n]);
  }

  void encode(Bytes bytes) {
    constexpr std::size_t piece = std::size_t{3} << 16;
    const std::size_t length = 4 * divide_up<std::size_t>(bytes.size(), 3);
    text_.resize(std::max(text_.size(), length));
#pragma omp parallel for schedule(dynamic) if (bytes.size() > piece)
    for (std::size_t first = 0; first < bytes.size(); first += piece)
      vtkBase64Utilities::Encode(&bytes[first], std::min(piece, bytes.size() - first), &text_[first / 3 * 4]);
    file_->write(reinterpret_cast<const char*>(text_.data()), static_cast<std::streamsize>(length));
  }

  std::ofstream* file_;
  vtkNew<vtkLZ4DataCompressor> compressor_;
  std::vector<unsigned char> blocks_;
  std::vector<unsigned char> waiting_;
  std::vector<unsigned char> text_;
};

/// Names the first array with that many components, which ParaView then offers first.
std::string first_of(const char* kind, int components, const Arrays& arrays) {
  const auto found = std::ranges::find(arrays, components, &NamedArray::components);
  return found == arrays.end() ? "" : fmt::format(R"( {}="{}")", kind, escape_markup(found->name));
}

}  // namespace

void write_vtk_image(const Path& path, const Grid& grid, const Arrays& arrays) {
  write_vtk_image(path, grid, grid.whole(), arrays);
}

void write_vtk_image(const Path& path, const Grid& grid, const Block& block, const Arrays& arrays) {
  static_assert(std::endian::native == std::endian::little);
  const PendingFile pending(path);
  std::ofstream file(pending.temporary(), std::ios::binary);
  const std::string extent = fmt::format("{}", fmt::join(vtk_extent(grid, block), " "));
  file << fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64" compressor="vtkLZ4DataCompressor">
  <ImageData WholeExtent="{0}" Origin="{1}" Spacing="{2} {3} {4}">
    <Piece Extent="{0}">
      <CellData{5}{6}>
)",
                      extent, fmt::join(vtk_origin(grid), " "), grid.spacing(0), grid.spacing(1),
                      grid.spacing(2), first_of("Scalars", 1, arrays), first_of("Vectors", 3, arrays));
  BlockWriter writer(file);
  for (const NamedArray& array : arrays) {
    file << fmt::format(R"(        <DataArray type="{}" Name="{}" NumberOfComponents="{}" format="binary">)",
                        vtk_type_of(array), escape_markup(array.name), array.components)
         << '\n';
    if (array.name == hidden_cells) {
      std::vector<unsigned char> flags(array.values.size());
      std::ranges::transform(array.values, flags.begin(),
                             [](double value) { return value != 0 ? vtkDataSetAttributes::HIDDENCELL : 0; });
      writer.write(flags);
    } else {
      writer.write(bytes_of(array.values));
    }
    file << "\n        </DataArray>\n";
  }
  file << "      </CellData>\n    </Piece>\n  </ImageData>\n</VTKFile>\n";
  file.close();
  if (!file) fail_to_write(path);
  pending.commit();
}

}  // namespace brink::io
