#include "io/config/key_notes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "platform/contains.hpp"

namespace brink::io {
namespace {

void add_new(Words& known, const Words& more) {
  std::ranges::copy_if(more, std::back_inserter(known),
                       [&](const std::string& word) { return !contains(known, word); });
}

/// Patterns in a schema have no flag for this.
std::string in_any_case(const Words& words) {
  Words patterns;
  for (const std::string& word : words) {
    std::string& pattern = patterns.emplace_back();
    for (const char c : word) {
      const auto capital = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
      pattern += capital == c ? fmt::format("[{}]", c) : fmt::format("[{}{}]", c, capital);
    }
  }
  return fmt::format("^({})$", fmt::join(patterns, "|"));
}

}  // namespace

KeyNotes& KeyNotes::at(const Words& path) {
  KeyNotes* notes = this;
  for (const std::string& key : path) notes = &notes->children[key];
  return *notes;
}

void KeyNotes::merge(const KeyNotes& other) {  // NOLINT(misc-no-recursion)
  add_new(keys, other.keys);
  add_new(words, other.words);
  is_choice = is_choice || other.is_choice;
  is_list = is_list || other.is_list;
  if (kind.empty()) kind = other.kind;
  if (fallback.is_null()) fallback = other.fallback;
  fallback_varies =
      fallback_varies || other.fallback_varies || (!other.fallback.is_null() && other.fallback != fallback);
  for (const auto& [key, child] : other.children) children[key].merge(child);
}

Tree KeyNotes::schema() const {  // NOLINT(misc-no-recursion)
  KeyNotes unnamed;              // a list's items, or the values under users' own names
  for (const auto& [key, child] : children) {
    if (is_list ? parse_plain<Index>(key).has_value() : keys.empty()) unnamed.merge(child);
  }
  if (is_list) {
    KeyNotes lone = *this;
    lone.is_list = false;
    std::erase_if(lone.children,
                  [](const auto& child) { return parse_plain<Index>(child.first).has_value(); });
    lone.merge(unnamed);
    Tree either = lone.schema();
    either["items"] = unnamed.schema();
    return either;
  }

  Tree schema = Tree::map();
  if (!kind.empty()) schema["description"] = kind;
  if (!fallback.is_null() && !fallback_varies) schema["default"] = fallback;
  if (is_choice && kind.empty()) {
    // Any value that is not text would pass a pattern. Some choices may give way to a map or a list.
    const Tree spelt{{"type", Tree::list({"string", "object", "array"})}, {"pattern", in_any_case(words)}};
    schema["anyOf"] = Tree::list({Tree{{"enum", words}}, spelt});
  } else if (fallback.kind() == Tree::Kind::boolean) {
    schema["examples"] = Tree::list({true, false});
  } else if (!words.empty()) {
    schema["examples"] = words;
  }
  for (const std::string& key : keys)
    schema["properties"][key] = children.contains(key) ? children.at(key).schema() : Tree::map();
  if (!keys.empty() || !children.empty())
    schema["additionalProperties"] = keys.empty() ? unnamed.schema() : Tree(takes_other_keys);
  return schema;
}

}  // namespace brink::io
