#include "io/netcdf/classic_size.hpp"

#include <netcdf.h>

#include <algorithm>
#include <array>

#include "platform/device/portable.hpp"
#include "platform/require.hpp"

namespace brink::io::netcdf {
namespace {

std::size_t padded(std::size_t bytes) {
  return round_up<std::size_t>(bytes, 4);
}

/// The library does not tell where a variable begins, so this walks the header by the sizes that it does
/// tell.
class ClassicHeader {
 public:
  ClassicHeader(const Path& path, int file) : path_(path), origin_(path.string()), file_(file) {
    const char version = read_part(path, 3, 1).at(0);
    count_bytes_ = version == 5 ? 8 : 4;
    offset_bytes_ = version == 1 ? 4 : 8;
    position_ = 4 + count_bytes_ + list_bytes();  // the signature, the number of records, the list of axes
    int dimensions = 0;
    check(nc_inq_ndims(file, &dimensions), origin_);
    for (int d = 0; d < dimensions; ++d) {
      check(nc_inq_dimname(file, d, name_.data()), origin_);
      position_ += name_bytes(name_.data()) + count_bytes_;
    }
    pass_attributes(NC_GLOBAL);
    position_ += list_bytes();
  }

  /// Each variable must be asked for in turn.
  double next_offset(const Variable& variable) {
    position_ += name_bytes(variable.name) + count_bytes_ * (1 + variable.dimensions.size());
    pass_attributes(variable.id);
    position_ += 4 + count_bytes_ + offset_bytes_;  // its type, its size and the offset
    double offset = 0;
    for (const unsigned char byte : read_part(path_, position_ - offset_bytes_, offset_bytes_))
      offset = 256 * offset + byte;
    return offset;
  }

  [[nodiscard]] std::size_t position() const { return position_; }

  [[nodiscard]] std::size_t size_of(nc_type type) const {
    std::size_t size = 0;
    check(nc_inq_type(file_, type, nullptr, &size), origin_);
    return size;
  }

 private:
  [[nodiscard]] std::size_t list_bytes() const { return 4 + count_bytes_; }
  [[nodiscard]] std::size_t name_bytes(std::string_view name) const {
    return count_bytes_ + padded(name.size());
  }

  void pass_attributes(int variable) {
    int count = 0;
    check(nc_inq_varnatts(file_, variable, &count), origin_);
    position_ += list_bytes();
    for (int a = 0; a < count; ++a) {
      nc_type type = NC_NAT;
      std::size_t length = 0;
      check(nc_inq_attname(file_, variable, a, name_.data()), origin_);
      check(nc_inq_att(file_, variable, name_.data(), &type, &length), origin_);
      position_ += name_bytes(name_.data()) + 4 + count_bytes_ + padded(length * size_of(type));
    }
  }

  Path path_;
  std::string origin_;
  int file_;
  std::size_t count_bytes_;
  std::size_t offset_bytes_;
  std::size_t position_;
  std::array<char, NC_MAX_NAME + 1> name_{};
};

}  // namespace

bool is_classic(const Path& path) {
  const std::string magic = read_part(path, 0, 4);
  return magic == "CDF\1" || magic == "CDF\2" || magic == "CDF\5";
}

void require_whole_classic(const Path& path, int file, std::span<const Variable> variables) {
  int unlimited = -1;
  check(nc_inq_unlimdim(file, &unlimited), path.string());
  ClassicHeader header(path, file);
  double least = 0;
  // Variables along the unlimited axis take turns, one record each.
  double records = 0;
  double first_record_end = 0;
  std::vector<double> parts;
  for (const Variable& variable : variables) {
    auto bytes = static_cast<double>(header.size_of(variable.type));
    for (const Dimension& dimension : variable.dimensions)
      bytes *= dimension.id == unlimited ? 1 : static_cast<double>(dimension.length);
    const double end = header.next_offset(variable) + bytes;
    if (!variable.dimensions.empty() && variable.dimensions[0].id == unlimited) {
      records = static_cast<double>(variable.dimensions[0].length);
      first_record_end = std::max(first_record_end, end);
      parts.push_back(bytes);
    } else {
      least = std::max(least, end);
    }
  }
  double record_bytes = 0;
  for (const double bytes : parts) record_bytes += parts.size() == 1 ? bytes : 4 * std::ceil(bytes / 4);
  if (records > 0) least = std::max(least, first_record_end + (records - 1) * record_bytes);
  least = std::max(least, static_cast<double>(header.position()));

  const auto size = static_cast<double>(std::filesystem::file_size(path));
  require(size >= least, "{} is damaged: it was cut off after {:.0f} of at least {:.0f} bytes", path.string(),
          size, least);
}

}  // namespace brink::io::netcdf
