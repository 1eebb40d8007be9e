#include "io/config/yaml_tree.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "brink/errors.hpp"

namespace brink::io {
namespace {

using Kind = YamlNode::Kind;

constexpr std::size_t most_keys = 100'000;
constexpr std::size_t most_brackets = 500'000;
constexpr std::size_t letters_in_a_value = 100;  // longer text counts as several values

struct Fault : std::runtime_error {
  int line;
  Fault(int line_number, const std::string& message) : std::runtime_error(message), line(line_number) {}
};

std::size_t count_values(const YamlNode& node) {
  std::size_t count = 1 + (node.text.size() + node.key.size()) / letters_in_a_value;
  for (const YamlNode& child : node.children) count += count_values(child);
  return count;
}

std::size_t depth_of(const YamlNode& node) {
  std::size_t depth = 0;
  for (const YamlNode& child : node.children) depth = std::max(depth, 1 + depth_of(child));
  return depth;
}

/// Replaces a map's `<<` with the entries that it brings and the map lacks.
void apply_merge(YamlNode& map) {
  const auto marker = std::ranges::find(map.children, "<<", &YamlNode::key);
  if (marker == map.children.end()) return;
  const int line = marker->line;
  const std::vector<YamlNode> sources = marker->kind == Kind::list ? marker->children : std::vector{*marker};
  std::set<std::string> keys;
  for (const YamlNode& entry : map.children) keys.insert(entry.key);
  std::vector<YamlNode> brought;
  for (const YamlNode& source : sources) {
    if (source.kind != Kind::map) throw Fault(line, "'<<' needs a map or a list of maps");
    std::ranges::copy_if(source.children, std::back_inserter(brought),
                         [&](const YamlNode& entry) { return keys.insert(entry.key).second; });
  }
  if (keys.size() > most_keys + 1) throw Fault(line, fmt::format("a map has over {} keys", most_keys));
  map.children.insert(map.children.erase(marker), brought.begin(), brought.end());
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  YamlNode take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.line = mark.line + 1}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) throw Fault(mark.line + 1, "an alias is inside the value that it names");
    YamlNode copy = anchors_.at(anchor);
    if (open_.size() + depth_of(copy) > deepest_nesting)
      throw Fault(mark.line + 1, "values are nested too deeply");
    copy.line = mark.line + 1;
    values_ += count_values(copy);
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const bool unquoted_in_brackets = tag == "?" && !open_.empty() && open_.back().is_flow;
    if (unquoted_in_brackets && std::ranges::count(value, '(') > std::ranges::count(value, ')')) {
      throw Fault(mark.line + 1,
                  fmt::format("'{}' has an unclosed parenthesis; inside {{}} or [], an expression "
                              "with a comma needs quotes",
                              value));
    }
    add({.kind = Kind::scalar, .text = value, .line = mark.line + 1}, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Kind::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Kind::map, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    YamlNode node;
    YAML::anchor_t anchor;
    bool is_flow;
    std::optional<YamlNode> pending_key;
  };

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    if (open_.size() == deepest_nesting) throw Fault(mark.line + 1, "values are nested too deeply");
    open_.push_back({.node = {.kind = kind, .line = mark.line + 1},
                     .anchor = anchor,
                     .is_flow = style == YAML::EmitterStyle::Flow});
  }

  void close() {
    Collection finished = std::move(open_.back());
    open_.pop_back();
    if (finished.node.kind == Kind::map) apply_merge(finished.node);
    add(std::move(finished.node), finished.anchor);
  }

  void add(YamlNode node, YAML::anchor_t anchor) {
    values_ += anchor == YAML::NullAnchor ? 1 : count_values(node);  // an anchor keeps a copy
    if (values_ > most_values) throw Fault(node.line, fmt::format("there are over {} values", most_values));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (!open_.empty()) {
      add_to(open_.back(), std::move(node));
    } else if (node.kind != Kind::null) {
      if (root_.kind != Kind::null)
        throw Fault(node.line, "a second YAML document begins; a file holds one job");
      root_ = std::move(node);
    }
  }

  static void add_to(Collection& parent, YamlNode node) {
    if (parent.node.kind == Kind::list) {
      parent.node.children.push_back(std::move(node));
    } else if (parent.pending_key) {
      node.key = parent.pending_key->text;
      node.line = parent.pending_key->line;
      parent.pending_key.reset();
      parent.node.children.push_back(std::move(node));
    } else {
      if (node.kind != Kind::scalar) throw Fault(node.line, "a key must be a name");
      if (parent.node.children.size() == most_keys)
        throw Fault(node.line, fmt::format("a map has over {} keys", most_keys));
      parent.pending_key = std::move(node);
    }
  }

  YamlNode root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, YamlNode> anchors_;
  std::size_t values_ = 0;
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

void refuse_tab_indentation(const std::vector<std::string>& lines) {
  for (int i = 0; i < std::ssize(lines); ++i) {
    const std::size_t content = lines[i].find_first_not_of(" \t");
    if (content != std::string::npos && lines[i][content] != '#' && lines[i].find('\t') < content) {
      throw Fault(i + 1, "a tab indents this line; YAML needs spaces");
    }
  }
}

Fault explain(const YAML::Exception& error, const std::vector<std::string>& lines) {
  if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR || error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    const auto unclosed = std::ranges::find_if(lines, [](const std::string& line) {
      const std::string code = line.substr(0, line.find('#'));
      return std::ranges::count(code, '"') % 2 != 0 || std::ranges::count(code, '\'') % 2 != 0;
    });
    return {static_cast<int>(std::min(unclosed - lines.begin() + 1, std::ssize(lines))),
            "a quote is never closed"};
  }
  const int line = std::min(error.mark.line + 1, static_cast<int>(lines.size()));
  const bool has_conditional = line >= 1 && lines[line - 1].find('?') != std::string::npos;
  return {line, error.msg + (has_conditional ? "; an expression with '?' and ':' needs quotes" : "")};
}

YamlNode parse(const std::string& text) {
  const std::vector<std::string> lines = lines_of(text);
  refuse_tab_indentation(lines);
  // yaml-cpp scans a whole run of opening brackets before it reports the first.
  if (std::cmp_greater(std::ranges::count(text, '[') + std::ranges::count(text, '{'), most_brackets))
    throw Fault(1, fmt::format("there are over {} brackets", most_brackets));
  // yaml-cpp lets a quote run to the end of the input, but not past the end of a document.
  std::istringstream stream(text + "\n...\n");
  TreeBuilder builder;
  try {
    YAML::Parser parser(stream);
    // Some stray tokens make yaml-cpp report empty documents for ever.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 8) throw Fault(1, "this is not valid YAML; look for a stray comma or bracket");
    }
  } catch (const YAML::Exception& error) {
    throw explain(error, lines);
  }
  return builder.take_root();
}

}  // namespace

const YamlNode* YamlNode::find(std::string_view wanted) const {
  const auto found = std::ranges::find(children, wanted, &YamlNode::key);
  return kind != Kind::map || found == children.end() ? nullptr : &*found;
}

YamlNode* YamlNode::find(std::string_view wanted) {
  return const_cast<YamlNode*>(std::as_const(*this).find(wanted));
}

YamlNode parse_yaml(const std::string& text, const std::string& origin) {
  try {
    return parse(text);
  } catch (const Fault& fault) {
    throw InputError(fmt::format("{}:{}: {}", origin, fault.line, fault.what()));
  }
}

}  // namespace brink::io
