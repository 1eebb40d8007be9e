#include "io/config/document.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "io/decoding.hpp"
#include "io/spelling.hpp"
#include "platform/require.hpp"

namespace brink::io {
namespace {

using Kind = YamlNode::Kind;

void forget_lines(YamlNode& node) {
  node.line = YamlNode::overridden;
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

YamlNode& find_place(YamlNode& root, const std::string& keys, const std::string& assignment) {
  require(std::cmp_less(std::ranges::count(keys, '.'), deepest_nesting),
          "--set: the keys are nested too deeply");
  YamlNode* node = &root;
  std::istringstream path(keys);
  for (std::string key; std::getline(path, key, '.');) node = &descend(*node, key, assignment);
  return *node;
}

void replace(YamlNode& node, YamlNode value) {
  forget_lines(value);
  value.key = node.key;
  node = std::move(value);
}

/// It counts the values so far.
YamlNode to_node(const Tree& tree, std::size_t depth, std::size_t& values, const Path& file) {
  require(++values <= most_values, "{}: the job has over {} values; attach data as a table", file.string(),
          most_values);
  require(depth <= deepest_nesting, "{}: the values are nested too deeply", file.string());
  YamlNode node{.kind = Kind::scalar, .line = YamlNode::from_a_tree};
  switch (tree.kind()) {
    case Tree::Kind::null: node.kind = Kind::null; break;
    case Tree::Kind::boolean: node.text = tree.boolean() ? "true" : "false"; break;
    case Tree::Kind::integer: node.text = std::to_string(tree.integer()); break;
    case Tree::Kind::real: node.text = fmt::format("{}", tree.number()); break;
    case Tree::Kind::text: node.text = tree.text(); break;
    case Tree::Kind::list:
    case Tree::Kind::map:
      node.kind = tree.kind() == Tree::Kind::map ? Kind::map : Kind::list;
      for (Index n = 0; n < tree.size(); ++n) {
        node.children.push_back(to_node(tree[n], depth + 1, values, file));
        if (node.kind == Kind::map) node.children.back().key = tree.keys()[n];
      }
  }
  return node;
}

Document from_clean_text(const std::string& text, const Path& file) {
  Document document{.file = file, .root = parse_yaml(text, file.string())};
  require(document.root.kind == Kind::map, "{}:1: a job file is a YAML map of settings", file.string());
  return document;
}

}  // namespace

Document Document::load(const Path& file) {
  Document document = from_clean_text(read_text(file, most_bytes), file);
  document.was_loaded = true;
  return document;
}

Document Document::parse(std::string_view yaml, const Path& file) {
  require_size(static_cast<double>(yaml.size()), most_bytes, file);
  return from_clean_text(decode_text(yaml, file).text, file);
}

Document Document::of(const Tree& settings, const Path& file) {
  require(settings.kind() == Tree::Kind::map, "{}: a job is a map of settings", file.string());
  std::size_t values = 0;
  return {.file = file, .root = to_node(settings, 0, values, file)};
}

void Document::set(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  require(equals != std::string::npos && equals > 0, "--set {}: write key.path=value", assignment);
  YamlNode& node = find_place(root, assignment.substr(0, equals), assignment);
  replace(node, parse_yaml(assignment.substr(equals + 1), "--set " + assignment));
}

void Document::set(const std::string& keys, const Tree& value) {
  require(!keys.empty(), "--set: a key is empty");
  std::size_t values = 0;
  replace(find_place(root, keys, keys), to_node(value, 0, values, file));
}

}  // namespace brink::io
