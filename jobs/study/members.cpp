#include "jobs/study/members.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>
#include <utility>

#include "jobs/flow/case_file.hpp"
#include "jobs/names.hpp"
#include "platform/contains.hpp"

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

void collect_words(const io::YamlNode& node, std::set<std::string>& words) {  // NOLINT(misc-no-recursion)
  std::string word;
  for (const char c : node.text + ' ') {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      word += c;
    } else if (!word.empty()) {
      words.insert(std::exchange(word, {}));
    }
  }
  for (const io::YamlNode& child : node.children) collect_words(child, words);
}

bool declares_names(const io::YamlNode& block) {
  return block.key == "parameters" || block.key == "define";
}

bool shapes_the_flow(const io::YamlNode& block) {
  return !declares_names(block) && !contains(io::Words{"study", "output", "probes", "exact"}, block.key);
}

/// The words with those that their parameters and definitions use, however indirectly.
std::set<std::string> with_dependencies(const io::Document& document, std::set<std::string> words) {
  for (std::size_t known = 0; std::exchange(known, words.size()) < words.size();) {
    for (const io::YamlNode& block : document.root.children) {
      if (!declares_names(block)) continue;
      for (const io::YamlNode& declaration : block.children) {
        if (words.contains(declaration.key)) collect_words(declaration, words);
      }
    }
  }
  return words;
}

std::set<std::string> names_in_flow(const io::Document& document) {
  std::set<std::string> words;
  for (const io::YamlNode& block : document.root.children) {
    if (shapes_the_flow(block)) collect_words(block, words);
  }
  return with_dependencies(document, std::move(words));
}

/// A case without the blocks, parameters and definitions that members do not use.
io::Document member_case(io::Document document, const StudySettings& settings) {
  std::set<std::string> kept = names_in_flow(document);
  for (const UncertainParameter& parameter : settings.uncertain) kept.insert(parameter.name);
  kept = with_dependencies(document, std::move(kept));
  std::vector<io::YamlNode>& blocks = document.root.children;
  for (io::YamlNode& block : blocks) {
    if (declares_names(block))
      std::erase_if(block.children,
                    [&](const io::YamlNode& declaration) { return !kept.contains(declaration.key); });
  }
  std::erase_if(blocks, [](const io::YamlNode& block) {
    return declares_names(block) ? block.children.empty() : !shapes_the_flow(block);
  });
  return document;
}

}  // namespace

void check_uncertain_parameters(io::JobReader& job, const io::Document& document,
                                const StudySettings& settings, const Warn& warn) {
  const std::set<std::string> in_flow = names_in_flow(document);
  std::set<std::string> in_limit;
  collect_words(*document.root.find("study")->find("regions"), in_limit);
  in_limit = with_dependencies(document, std::move(in_limit));
  for (const UncertainParameter& parameter : settings.uncertain) {
    if (!in_flow.contains(parameter.name))
      job["study"]["uncertain"][parameter.name].fail(
          "nothing in the case uses it, so it cannot change the flow");
    if (in_limit.contains(parameter.name)) {
      warn(fmt::format("the limit depends on the uncertain {}, but is {:g} for every member", parameter.name,
                       settings.regions.threshold));
    }
  }
}

ProblemFamily family_of(const io::Document& document, const StudySettings& settings) {
  return [base = member_case(document, settings), &settings](std::span<const double> values) {
    io::Document member = base;
    for (std::size_t d = 0; d < values.size(); ++d) {
      member.root.find("parameters")->find(settings.uncertain[d].name)->text = fmt::format("{}", values[d]);
    }
    io::JobReader job(std::move(member));
    return read_case(job).problem;
  };
}

MemberKey member_key(const io::Document& document, const std::vector<io::Path>& files,
                     const StudySettings& settings, Precision precision) {
  MemberKey key{.variable = io::name_of(quantity_names, settings.quantity)};
  io::Document shared = member_case(document, settings);
  for (const UncertainParameter& parameter : settings.uncertain) {
    shared.root.find("parameters")->find(parameter.name)->text = "uncertain";
    key.parameters.push_back(parameter.name);
  }
  key.shared = fmt::format("{}\n{} in {}, revision {}", canonical(shared.root), key.variable,
                           io::name_of(precision_names, precision), solver_revision);
  for (const io::Path& file : files)
    key.shared += fmt::format("\n{:016x}", std::hash<std::string>()(io::read_bytes(file, HUGE_VAL)));
  return key;
}

}  // namespace brink::jobs
