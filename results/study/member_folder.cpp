#include "results/study/member_folder.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "io/decoding.hpp"
#include "io/grid/hdf5.hpp"

namespace brink::results {
namespace {

/// FNV-1a. It names files, so it must never change.
std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

}  // namespace

MemberFolder::MemberFolder(const io::Path& root, jobs::MemberKey key)
    : key_(std::move(key)), folder_(root / fingerprint(key_.shared) / key_.subfolder) {}

io::Path MemberFolder::path_of(const Member& member) const {
  io::Words values;
  for (std::size_t d = 0; d < member.parameters.size(); ++d) {
    values.push_back(
        fmt::format("{}={:016x}", key_.parameters[d], std::bit_cast<std::uint64_t>(member.parameters[d])));
  }
  std::ranges::sort(values);
  const int level = std::max(key_.level, member.is_coarse ? 1 : 0);
  return folder_ / (level > 0 ? fmt::format("coarser_{}", level) : "") /
         (fingerprint(fmt::format("{}", fmt::join(values, ","))) + ".h5");
}

io::Path MemberFolder::failure_path_of(const Member& member) const {
  return path_of(member).replace_extension(".failed");
}

std::optional<Field> MemberFolder::load(Member& member) {
  try {
    if (std::filesystem::exists(failure_path_of(member))) {
      member.failure = io::read_text(failure_path_of(member));
      return member.failure.empty() ? std::nullopt : std::optional(Field{});
    }
    if (!std::filesystem::exists(path_of(member))) return std::nullopt;
    const io::Hdf5File file(path_of(member));
    if (file.has_attribute("stopped_at")) member.stopped_at = file.number("stopped_at");
    if (file.has_attribute("rose_to")) {
      member.rose_from = file.number("rose_from");
      member.rose_to = file.number("rose_to");
    }
    return io::read_hdf5_field(path_of(member), key_.variable);
  } catch (const InputError&) {
    return std::nullopt;  // a damaged member is run again
  }
}

void MemberFolder::save(const Member& member, const Field& field) {
  std::filesystem::create_directories(path_of(member).parent_path());
  if (!member.failure.empty()) {
    io::write_text(failure_path_of(member), member.failure);
    return;
  }
  io::Metadata metadata{.attributes = {{.name = "members_share", .value = key_.shared}}};
  if (member.stopped_at) metadata.attributes.push_back({.name = "stopped_at", .value = *member.stopped_at});
  if (member.rose_from < member.rose_to) {
    metadata.attributes.push_back({.name = "rose_from", .value = member.rose_from});
    metadata.attributes.push_back({.name = "rose_to", .value = member.rose_to});
  }
  for (std::size_t d = 0; d < member.parameters.size(); ++d) {
    metadata.parameters.push_back({.name = key_.parameters[d], .value = member.parameters[d]});
  }
  io::write_hdf5(path_of(member), field.grid, {{.name = key_.variable, .values = field.values}}, metadata);
}

}  // namespace brink::results
