#include "io/job.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>
#include <utility>

#include "platform/require.hpp"

namespace brink::io {
namespace {

using Kind = YamlNode::Kind;

template <class Number>
std::optional<Number> parse_plain(const std::string& text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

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
  Document document{.file = file, .root = parse_yaml(read_text(file), file.string())};
  require(document.root.kind == Kind::map, "{}:1: a job file is a YAML map of settings", file.string());
  return document;
}

void Document::set(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  require(equals != std::string::npos && equals > 0, "--set {}: write key.path=value", assignment);
  YamlNode* node = &root;
  std::istringstream path(assignment.substr(0, equals));
  for (std::string key; std::getline(path, key, '.');) node = &descend(*node, key, assignment);

  YamlNode value = parse_yaml(assignment.substr(equals + 1), "--set " + assignment);
  forget_lines(value);
  value.key = node->key;
  *node = std::move(value);
}

Job::Job(Document document)
    : document_(std::move(document)), resolved_(std::make_unique<Json>(Json::object())) {}

Job::~Job() = default;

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

void Entry::fail(const std::string& message) const {
  const std::string place = line_ > 0 ? fmt::format(":{}", line_) : " (--set)";
  throw InputError(fmt::format("{}{}: {}{}{}", job_->document_.file.string(), place, fmt::join(path_, "."),
                               path_.empty() ? "" : ": ", message));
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
    member.fail(lacks_space ? "a space must follow the colon"
                            : "unknown key; " + suggest(member.key(), keys));
  }
}

Entry Entry::one_of(const Words& keys) const {
  Words found;
  std::ranges::copy_if(keys, std::back_inserter(found),
                       [&](const std::string& key) { return (*this)[key].present(); });
  if (found.size() != 1) fail(fmt::format("needs exactly one of {}", fmt::join(keys, ", ")));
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

const std::string& Entry::scalar() const {
  if (!present()) fail("this key is required");
  if (is(Kind::null)) fail("the value is missing");
  if (!is(Kind::scalar)) fail("expected a single value; an expression with ',' or ':' needs quotes");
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
  std::optional<double> value = present() || !fallback ? parse_plain<double>(scalar()) : fallback;
  try {
    if (!value) value = job_->scope_.evaluate(scalar());
  } catch (const ExpressionError& error) {
    fail(error.what());
  }
  if (!std::isfinite(*value)) fail(fmt::format("'{}' is not a finite number", scalar()));
  if (!rule.holds(*value)) fail(fmt::format("must be {}, not {}", rule.description, *value));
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
  const double value = number(any_number, fallback);
  // An expression such as 0.07*100 is whole only up to rounding.
  const double whole = std::round(value);
  if (std::abs(value - whole) > 1e-13 * std::abs(whole))
    fail(fmt::format("must be a whole number, not {}", value));
  if (whole < static_cast<double>(least)) fail(fmt::format("must be at least {}, not {}", least, value));
  if (whole > static_cast<double>(most)) fail(fmt::format("must be at most {}, not {}", most, value));
  record(static_cast<Index>(whole));
  return static_cast<Index>(whole);
}

Formula Entry::formula() const {
  try {
    return job_->scope_.compile(text());
  } catch (const ExpressionError& error) {
    fail(error.what());
  }
}

std::size_t Entry::word(const Words& choices, const std::string& fallback) const {
  const std::string& written = present() || fallback.empty() ? scalar() : fallback;
  const auto found = std::ranges::find(choices, lowercase(written));
  if (found == choices.end())
    fail(fmt::format("'{}' is not a choice; {}", written, suggest(written, choices)));
  record(*found);
  return found - choices.begin();
}

}  // namespace brink::io
