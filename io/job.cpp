#include "io/job.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace brink::io {
namespace {

using Kind = YamlNode::Kind;

struct Failure : InputError {
  int line;
  Failure(int line_number, const std::string& message) : InputError(message), line(line_number) {}
};

}  // namespace

Job::Job(Document document)
    : document_(std::move(document)), resolved_(std::make_unique<Json>(Json::object())) {
  note_repeated_keys(root());
}

Job::~Job() = default;

void Job::note_repeated_keys(const Entry& entry) {
  for (const YamlNode& node : entry.node_->children) {
    const Entry child =
        entry.child(&node, entry.is_map() ? node.key : std::to_string(&node - entry.node_->children.data()));
    if (const YamlNode* first = entry.node_->find(node.key); first != nullptr && first != &node) {
      note(node.line,
           child.describe(first->line > 0 ? fmt::format("this key repeats the one on line {}", first->line)
                                          : "this key is repeated"));
    }
    note_repeated_keys(child);
  }
}

void Job::note(int line, const std::string& message) {
  constexpr std::size_t most_problems = 50;
  if (problems_.size() < most_problems &&
      std::ranges::find(problems_, message, &Problem::message) == problems_.end()) {
    problems_.insert(std::ranges::upper_bound(problems_, line, {}, &Problem::line),
                     {.line = line, .message = message});
  }
}

bool Job::attempt(const std::function<void()>& read) {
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

void Job::report_problems() {
  if (problems_.empty()) return;
  std::string text = problems_.size() > 1 ? fmt::format("there are {} problems:", problems_.size()) : "";
  for (const Problem& problem : problems_) text += (problems_.size() > 1 ? "\n  " : "") + problem.message;
  throw InputError(text);
}

Entry Job::root() {
  return {this, &document_.root, {}, document_.root.line};
}

Entry::Entry(Job* job, const YamlNode* node, Words path, int line)
    : job_(job), node_(node), path_(std::move(path)), line_(line) {}

Entry Entry::child(const YamlNode* node, const std::string& key) const {
  Words path = path_;
  path.push_back(key);
  return {job_, node, std::move(path), node != nullptr ? node->line : line_};
}

std::string Entry::describe(const std::string& message) const {
  const std::string place = line_ > 0 ? fmt::format(":{}", line_) : " (--set)";
  return fmt::format("{}{}: {}{}{}", job_->document_.file.string(), place, fmt::join(path_, "."),
                     path_.empty() ? "" : ": ", message);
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

void Entry::record(const Json& value) const {
  Json::json_pointer pointer;
  for (const std::string& key : path_) pointer /= key;
  (*job_->resolved_)[pointer] = value;
}

bool Entry::is_word(std::string_view word) const {
  return is(Kind::scalar) && lowercase(node_->text) == word;
}

bool Entry::is_auto() const {
  if (present() && !is_word("auto")) return false;
  record("auto");
  return true;
}

void Entry::expect_map() const {
  if (present() && !is_map() && !is(Kind::null)) fail("expected keys and values, such as {key: value}");
}

Entry Entry::operator[](const std::string& key) const {
  expect_map();
  return child(present() ? node_->find(key) : nullptr, key);
}

void Entry::allow(const Words& keys) const {
  for (const Entry& member : members()) {
    if (std::ranges::find(keys, member.key()) != keys.end()) continue;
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
    const bool is_explained =
        found.empty() && std::ranges::any_of(keys, [&](const std::string& key) {
          return std::ranges::find(job_->misspelt_, (*this)[key].path_) != job_->misspelt_.end();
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
  if (!is_list()) return {*this};
  record(Json::array());
  std::vector<Entry> entries;
  entries.reserve(node_->children.size());
  for (const YamlNode& node : node_->children)
    entries.push_back(child(&node, std::to_string(entries.size())));
  return entries;
}

bool Entry::has_scalar() const {
  if (!present()) {
    complain("this key is required");
  } else if (is(Kind::null)) {
    complain("the value is missing");
  } else if (!is(Kind::scalar)) {
    complain("expected a single value; an expression with ',' or ':' needs quotes");
  }
  return is(Kind::scalar);
}

const std::string& Entry::scalar() const {
  if (!has_scalar()) fail("there is no stand-in for this value");
  return node_->text;
}

std::string Entry::text() const {
  record(scalar());
  return scalar();
}

Path Entry::file() const {
  Path path = (job_->document_.file.parent_path() / scalar()).lexically_normal();
  record(std::filesystem::absolute(path).lexically_normal().string());
  blame([&] { require_readable(path); });
  return path;
}

std::vector<Path> Entry::files() const {
  std::string folder;  // its own name is no pattern
  for (const char c : std::filesystem::absolute(job_->document_.file).parent_path().string()) {
    if (std::string_view("*?[\\").find(c) != std::string_view::npos) folder += '\\';
    folder += c;
  }
  const Path pattern = (Path(folder) / scalar()).lexically_normal();
  record(pattern.string());
  return matching_files(pattern);
}

bool Entry::flag(bool fallback) const {
  const bool value = word({"true", "false"}, fallback ? "true" : "false") == 0;
  record(value);
  return value;
}

double Entry::number(Rule rule, std::optional<double> fallback) const {
  const auto refuse = [&](const std::string& message) {
    complain(message);
    return fallback.value_or(1);
  };
  if ((present() || !fallback) && !has_scalar()) return fallback.value_or(1);
  std::optional<double> value = present() ? parse_plain<double>(scalar()) : fallback;
  try {
    if (!value) value = job_->scope_.evaluate(scalar());
  } catch (const ExpressionError& error) {
    return refuse(error.what());
  }
  if (!std::isfinite(*value)) return refuse(fmt::format("'{}' is not a finite number", scalar()));
  if (!rule.holds(*value)) return refuse(fmt::format("must be {}, not {}", rule.description, *value));
  record(*value);
  return *value;
}

std::vector<double> Entry::numbers(Rule rule) const {
  std::vector<double> values;
  for (const Entry& item : items()) values.push_back(item.number(rule));
  if (values.empty()) fail("the list is empty");
  return values;
}

Index Entry::count(Index least, std::optional<Index> fallback, Index most) const {
  const bool had_stand_in = std::exchange(job_->has_stand_in_, false);
  const double value = number(any_number, fallback);
  // An expression such as 0.07*100 is whole only up to rounding.
  const double whole = std::round(value);
  const auto demand = [&](bool holds, const std::string& rule) {
    if (!holds && !job_->has_stand_in_) complain(fmt::format("must be {}, not {}", rule, value));
  };
  demand(std::abs(value - whole) <= 1e-13 * std::abs(whole), "a whole number");
  demand(whole >= static_cast<double>(least), fmt::format("at least {}", least));
  demand(whole <= static_cast<double>(most), fmt::format("at most {}", most));
  if (job_->has_stand_in_) return std::max(least, std::min(most, fallback.value_or(least)));
  job_->has_stand_in_ = had_stand_in;
  record(static_cast<Index>(whole));
  return static_cast<Index>(whole);
}

Formula Entry::formula() const {
  try {
    if (has_scalar()) return job_->scope_.compile(text());
  } catch (const ExpressionError& error) {
    complain(error.what());
  }
  return job_->scope_.compile("1");
}

std::size_t Entry::word(const Words& choices, const std::string& fallback) const {
  const std::size_t stand_in = (std::ranges::find(choices, fallback) - choices.begin()) % choices.size();
  if ((present() || fallback.empty()) && !has_scalar()) return stand_in;
  const std::string& written = present() ? scalar() : fallback;
  const auto found = std::ranges::find(choices, lowercase(written));
  if (found == choices.end()) {
    complain(fmt::format("'{}' is not a choice; {}", written, suggest(written, choices)));
    return stand_in;
  }
  record(*found);
  return found - choices.begin();
}

}  // namespace brink::io
