#include "io/document.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "platform/contains.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

using Kind = YamlNode::Kind;

void forget_lines(YamlNode& node) {
  node.line = 0;
  for (YamlNode& child : node.children) forget_lines(child);
}

/// The child that one part of a key path names. A map gains it if need be.
YamlNode& descend(YamlNode& parent, const std::string& key, const std::string& assignment) {
  if (parent.kind == Kind::list) {
    const auto position = parse_plain<std::size_t>(key);
    require(position && *position < parent.children.size(),
            "--set {}: '{}' is not a position in a list of {}", assignment, key, parent.children.size());
    return parent.children[position.value_or(0)];
  }
  require(!key.empty(), "--set {}: a key is empty", assignment);
  require(parent.kind != Kind::scalar, "--set {}: '{}' is a single value, so set it whole", assignment,
          parent.key);
  parent.kind = Kind::map;
  YamlNode* const found = parent.find(key);
  return found != nullptr ? *found : parent.children.emplace_back(YamlNode{.key = key});
}

}  // namespace

Document Document::load(const Path& file) {
  Document document{.file = file, .root = parse_yaml(read_text(file, most_bytes), file.string())};
  require(document.root.kind == Kind::map, "{}:1: a job file is a YAML map of settings", file.string());
  return document;
}

void Document::set(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  require(equals != std::string::npos && equals > 0, "--set {}: write key.path=value", assignment);
  const std::string keys = assignment.substr(0, equals);
  require(!contains(overridden, keys), "--set {}: '{}' is set twice", assignment, keys);
  require(std::cmp_less(std::ranges::count(keys, '.'), deepest_nesting),
          "--set: the keys are nested too deeply");
  overridden.push_back(keys);
  YamlNode* node = &root;
  std::istringstream path(keys);
  for (std::string key; std::getline(path, key, '.');) node = &descend(*node, key, assignment);

  YamlNode value = parse_yaml(assignment.substr(equals + 1), "--set " + assignment);
  forget_lines(value);
  value.key = node->key;
  *node = std::move(value);
}

}  // namespace brink::io
