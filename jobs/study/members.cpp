#include "jobs/study/members.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/flow/case_file.hpp"
#include "jobs/names.hpp"

namespace brink::jobs {
namespace {

/// Raise this when a correction changes the solver's results, so that older members are run again.
constexpr int solver_revision = 2;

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

/// A case without the blocks that members do not use.
io::Document member_case(io::Document document) {
  std::erase_if(document.root.children, [](const io::YamlNode& block) {
    return block.key == "study" || block.key == "output" || block.key == "probes" || block.key == "exact";
  });
  return document;
}

}  // namespace

ProblemFamily family_of(const io::Document& document, const StudySettings& settings) {
  return [base = member_case(document), &settings](std::span<const double> values) {
    io::Document member = base;
    for (std::size_t d = 0; d < values.size(); ++d) {
      member.root.find("parameters")->find(settings.uncertain[d].name)->text = fmt::format("{}", values[d]);
    }
    io::JobReader job(std::move(member));
    return read_case(job).problem;
  };
}

MemberKey member_key(const io::Document& document, const StudySettings& settings, Precision precision) {
  MemberKey key{.variable = io::name_of(quantity_names, settings.quantity)};
  io::Document shared = member_case(document);
  for (const UncertainParameter& parameter : settings.uncertain) {
    shared.root.find("parameters")->find(parameter.name)->text = "uncertain";
    key.parameters.push_back(parameter.name);
  }
  key.shared = fmt::format("{}\n{} in {}, revision {}", canonical(shared.root), key.variable,
                           io::name_of(precision_names, precision), solver_revision);
  return key;
}

}  // namespace brink::jobs
