#include "app/member_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "app/names.hpp"
#include "io/hdf5.hpp"

namespace brink::app {
namespace {

/// Raise this when a correction changes the solver's results, so that older members are run again.
constexpr int solver_revision = 1;

/// FNV-1a. It names files, so it must never change.
std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

/// Text that depends on neither layout, comments nor the order of keys.
std::string canonical(const io::YamlNode& node) {  // NOLINT(misc-no-recursion)
  io::Words parts;
  for (const io::YamlNode& child : node.children)
    parts.push_back(node.kind == io::YamlNode::Kind::map ? child.key + ": " + canonical(child)
                                                         : canonical(child));
  if (node.kind == io::YamlNode::Kind::list) return fmt::format("[{}]", fmt::join(parts, ", "));
  std::ranges::sort(parts);
  return node.kind == io::YamlNode::Kind::map ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                                              : '"' + node.text + '"';
}

std::string shared_settings(const io::Document& document, const Problem& problem,
                            const StudySettings& settings) {
  io::Document shared = member_case(document);
  for (const UncertainParameter& parameter : settings.uncertain)
    shared.root.find("parameters")->find(parameter.name)->text = "uncertain";
  return fmt::format("{}\n{} in {}, revision {}", canonical(shared.root),
                     io::name_of(quantity_names, settings.quantity),
                     io::name_of(precision_names, problem.scheme.precision), solver_revision);
}

}  // namespace

io::Document member_case(io::Document document) {
  std::erase_if(document.root.children, [](const io::YamlNode& block) {
    return block.key == "study" || block.key == "output" || block.key == "probes" || block.key == "exact";
  });
  return document;
}

MemberFolder::MemberFolder(const io::Path& root, const io::Document& document, const Problem& problem,
                           const StudySettings& settings)
    : settings_(&settings),
      variable_(io::name_of(quantity_names, settings.quantity)),
      shared_(shared_settings(document, problem, settings)),
      folder_(root / fingerprint(shared_)) {}

io::Path MemberFolder::path_of(const Member& member) const {
  io::Words values;
  for (std::size_t d = 0; d < member.parameters.size(); ++d) {
    values.push_back(fmt::format("{}={:016x}", settings_->uncertain[d].name,
                                 std::bit_cast<std::uint64_t>(member.parameters[d])));
  }
  std::ranges::sort(values);
  return folder_ / (fingerprint(fmt::format("{}", fmt::join(values, ","))) + ".h5");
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
    if (std::filesystem::exists(path_of(member))) return io::read_hdf5_field(path_of(member), variable_);
  } catch (const InputError&) {
    return std::nullopt;  // a damaged member is run again
  }
  return std::nullopt;
}

void MemberFolder::save(const Member& member, const Field& field) {
  std::filesystem::create_directories(folder_);
  if (!member.failure.empty()) {
    io::write_text(failure_path_of(member), member.failure);
    return;
  }
  io::Metadata metadata{.attributes = {{.name = "members_share", .value = shared_}}};
  for (std::size_t d = 0; d < member.parameters.size(); ++d) {
    metadata.parameters.push_back({.name = settings_->uncertain[d].name, .value = member.parameters[d]});
  }
  io::write_hdf5(path_of(member), field.grid, {{.name = variable_, .values = field.values}}, metadata);
}

}  // namespace brink::app
