#include "io/config/job_reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include "io/geo/geo.hpp"

namespace brink::io {
namespace {

struct Failure : InputError {
  int line;
  Failure(int line_number, const std::string& message) : InputError(message), line(line_number) {}
};

}  // namespace

JobReader::JobReader(Document document, KeyNotes* notes) : document_(std::move(document)), notes_(notes) {
  if (!document_.memo) document_.memo = std::make_shared<Memo>();
  if (document_.was_loaded) note_file(document_.file);
  note_repeated_keys(root());
}

Tree& JobReader::place_in(Tree& settings, const Words& path) {
  Tree* place = &settings;
  for (const std::string& key : path) {
    const auto position = parse_plain<Index>(key);
    if (position && place->kind() == Tree::Kind::list) {
      while (place->size() <= *position) place->push_back({});
      place = &(*place)[*position];
    } else {
      if (place->kind() != Tree::Kind::map) *place = Tree::map();
      place = &(*place)[key];
    }
  }
  return *place;
}

Tree JobReader::resolved_while_varying(const Words& names) {
  std::set<std::string> varying(names.begin(), names.end());
  Tree settings = resolved_;
  for (std::size_t known = 0; std::exchange(known, varying.size()) < varying.size();) {
    for (const auto& [path, text] : expressions_) {
      const auto varies = [&](const auto& constant) { return varying.contains(constant.first); };
      if (std::ranges::none_of(scope_.compile(text).constants, varies)) continue;
      place_in(settings, path) = text;
      varying.insert(path.back());  // it may be a parameter that others use
    }
  }
  return settings;
}

void JobReader::note_file(const Path& path) {
  const auto [whole, is_new] = known_files_.insert(std::filesystem::absolute(path).lexically_normal());
  if (!is_new) return;
  files_.push_back(*whole);
  for (const Path& side : side_files_of(*whole)) {
    if (known_files_.insert(side).second) files_.push_back(side);
  }
}

void JobReader::note_repeated_keys(const Entry& entry) {
  std::unordered_map<std::string_view, const YamlNode*> firsts;
  for (const YamlNode& node : entry.node_->children) {
    const Entry child =
        entry.child(&node, entry.is_map() ? node.key : std::to_string(&node - entry.node_->children.data()));
    if (const YamlNode* first = firsts.emplace(node.key, &node).first->second;
        entry.is_map() && first != &node) {
      note(node.line,
           child.describe(first->line > 0 ? fmt::format("this key repeats the one on line {}", first->line)
                                          : "this key is repeated"));
    }
    note_repeated_keys(child);
  }
}

void JobReader::note(int line, const std::string& message) {
  constexpr std::size_t most_problems = 50;
  for (Problem& known : problems_) {  // Two readers may meet one fault, and the fuller account serves.
    if (message.starts_with(known.message)) known.message = message;
    if (known.message.starts_with(message)) return;
  }
  if (problems_.size() < most_problems) {
    problems_.insert(std::ranges::upper_bound(problems_, line, {}, &Problem::line),
                     {.line = line, .message = message});
  }
}

bool JobReader::attempt(const std::function<void()>& read) {
  is_attempting_ = true;
  has_stand_in_ = false;
  try {
    read();
  } catch (const Failure& failure) {
    // After a stand-in, a failure is more likely its effect than a problem of its own.
    if (!std::exchange(has_stand_in_, true)) note(failure.line, failure.what());
  } catch (const ExpressionError& error) {
    if (!std::exchange(has_stand_in_, true)) note(0, document_.file.string() + ": " + error.what());
  } catch (const InputError& error) {
    if (!std::exchange(has_stand_in_, true)) note(std::numeric_limits<int>::max(), error.what());
  }
  is_attempting_ = false;
  return !std::exchange(has_stand_in_, false);
}

void JobReader::report_problems() {
  if (problems_.empty()) return;
  std::string text = problems_.size() > 1 ? fmt::format("there are {} problems:", problems_.size()) : "";
  for (const Problem& problem : problems_) text += (problems_.size() > 1 ? "\n  " : "") + problem.message;
  throw InputError(text);
}

Entry JobReader::root() {
  return {this, &document_.root, {}, document_.root.line};
}

std::string Entry::describe(const std::string& message) const {
  std::string place = line_ == YamlNode::overridden ? " (--set)" : "";
  if (line_ > 0) place = fmt::format(":{}", line_);
  return fmt::format("{}{}: {}{}{}", job_->document_.file.string(), place, fmt::join(path_, "."),
                     path_.empty() ? "" : ": ", message);
}

void Entry::note(const KeyNotes& use) const {
  if (job_->notes_ != nullptr) job_->notes_->at(path_).merge(use);
}

void Entry::fail(const std::string& message) const {
  throw Failure(line_, describe(message));
}

void Entry::complain(const std::string& message) const {
  if (!job_->is_attempting_) fail(message);
  job_->has_stand_in_ = true;
  const bool is_explained = !present() && std::ranges::any_of(job_->misspelt_, [&](const Words& meant) {
    return std::ranges::mismatch(meant, path_).in1 == meant.end();
  });
  if (!is_explained) job_->note(line_, describe(message));
}

void Entry::stop_if_faulty() const {
  if (job_->has_stand_in_) fail("this depends on a faulty value");
}

}  // namespace brink::io
