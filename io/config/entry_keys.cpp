// The part of Entry that walks a job's maps and lists.
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "io/config/job_reader.hpp"
#include "platform/contains.hpp"

namespace brink::io {

Entry::Entry(JobReader* job, const YamlNode* node, Words path, int line)
    : job_(job), node_(node), path_(std::move(path)), line_(line) {}

Entry Entry::child(const YamlNode* node, const std::string& key) const {
  Words path = path_;
  path.push_back(key);
  return {job_, node, std::move(path), node != nullptr ? node->line : line_};
}

void Entry::expect_map(const Words& keys) const {
  if (!present() || is_map() || is(YamlNode::Kind::null)) return;
  const std::string hint = keys.empty() ? "" : fmt::format("; the keys here are {}", fmt::join(keys, ", "));
  fail("expected keys and values, such as {key: value}" + hint);
}

Entry Entry::operator[](const std::string& key) const {
  expect_map();
  return child(present() ? node_->find(key) : nullptr, key);
}

void Entry::allow(const Words& keys) const {
  note({.keys = keys});
  allow_names(keys);
}

void Entry::allow_names(const Words& keys) const {
  expect_map(keys);
  for (const Entry& member : members()) {
    if (contains(keys, member.key())) continue;
    const bool lacks_space = member.key().find(':') != std::string::npos;
    const std::string message =
        lacks_space ? "a space must follow the colon" : "unknown key; " + suggest(member.key(), keys);
    if (!job_->is_attempting_) member.fail(message);
    job_->note(member.line_, member.describe(message));
    if (keys.empty()) continue;
    const Entry meant = (*this)[nearest(member.key().substr(0, member.key().find(':')), keys)];
    if (!meant.present()) job_->misspelt_.push_back(meant.path_);
  }
}

void Entry::refuse(const Words& keys, const std::string& reason) const {
  for (const std::string& key : keys) {
    if ((*this)[key].present()) (*this)[key].complain(reason);
  }
}

Entry Entry::one_of(const Words& keys) const {
  Words found;
  std::ranges::copy_if(keys, std::back_inserter(found),
                       [&](const std::string& key) { return (*this)[key].present(); });
  if (found.size() != 1) {
    const bool is_explained = found.empty() && std::ranges::any_of(keys, [&](const std::string& key) {
                                return contains(job_->misspelt_, (*this)[key].path_);
                              });
    if (!is_explained) complain(fmt::format("needs exactly one of {}", fmt::join(keys, ", ")));
    if (found.empty()) job_->misspelt_.push_back((*this)[found.emplace_back(keys.front())].path_);
  }
  return (*this)[found.front()];
}

std::vector<Entry> Entry::members() const {
  expect_map();
  std::vector<Entry> entries;
  if (!present()) return entries;
  for (const YamlNode& node : node_->children) entries.push_back(child(&node, node.key));
  return entries;
}

std::vector<Entry> Entry::items() const {
  note({.is_list = true});
  if (!is_list()) return {*this};
  if (Tree& resolved = resolved_place(); resolved.kind() != Tree::Kind::list)
    resolved = Tree::list();  // it may be read twice
  std::vector<Entry> entries;
  entries.reserve(node_->children.size());
  for (const YamlNode& node : node_->children)
    entries.push_back(child(&node, std::to_string(entries.size())));
  return entries;
}

}  // namespace brink::io
