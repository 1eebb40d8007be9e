// The part of Entry that reads values, and records them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>

#include "io/config/job_reader.hpp"

namespace brink::io {
namespace {

/// As arithmetic, 2020-01-01 would be 2018.
bool looks_like_a_date(const std::string& text) {
  if (text.size() < 7 || text.size() > 10 || parse_plain<double>(text)) return false;
  static const std::regex date(
      R"(\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2(1[89]|2[01])\d\d|(1[89]|2[01])\d\d-(0[1-9]|1[0-2]))");
  return std::regex_match(text, date);
}

}  // namespace

void Entry::record(Tree value) const {
  resolved_place() = std::move(value);
}

Tree& Entry::resolved_place() const {
  return JobReader::place_in(job_->resolved_, path_);
}

bool Entry::is_word(std::string_view word) const {
  return is(YamlNode::Kind::scalar) && lowercase(node_->text) == word;
}

bool Entry::is_special(const std::string& word) const {
  note({.words = {word}});
  return is_word(word);
}

bool Entry::is_auto() const {
  if (!is_special("auto") && present()) return false;
  record("auto");
  return true;
}

bool Entry::has_scalar() const {
  if (!present()) {
    complain("this key is required");
  } else if (is(YamlNode::Kind::null)) {
    complain("the value is missing");
  } else if (!is(YamlNode::Kind::scalar)) {
    complain("expected a single value; an expression with ',' or ':' needs quotes");
  }
  return is(YamlNode::Kind::scalar);
}

const std::string& Entry::scalar() const {
  if (!has_scalar()) fail("there is no stand-in for this value");
  return node_->text;
}

std::string Entry::text() const {
  note({.kind = "A name, or other text."});
  record(scalar());
  return scalar();
}

Path Entry::file() const {
  note({.kind = "A file, relative to this one."});
  Path path = (job_->document_.file.parent_path() / scalar()).lexically_normal();
  record(std::filesystem::absolute(path).lexically_normal().string());
  blame([&] { require_readable(path); });
  job_->note_file(path);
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
  std::vector<Path> paths = matching_files(pattern);
  for (const Path& path : paths) job_->note_file(path);
  return paths;
}

bool Entry::flag(bool fallback) const {
  note({.kind = "True or false.", .fallback = fallback});
  const bool value = word({"true", "false"}, fallback ? "true" : "false") == 0;
  record(value);
  return value;
}

double Entry::number(Rule rule, std::optional<double> fallback) const {
  if (job_->notes_ != nullptr)
    note({.kind = fmt::format("A number or an expression, which must be {}.", rule.description),
          .fallback = fallback ? Tree(*fallback) : Tree()});
  const auto refuse = [&](const std::string& message) {
    complain(message);
    return fallback.value_or(1);
  };
  if ((present() || !fallback) && !has_scalar()) return fallback.value_or(1);
  if (present() && looks_like_a_date(scalar()))
    return refuse(fmt::format("'{}' looks like a date, and a number is needed here", scalar()));
  std::optional<double> value = present() ? parse_plain<double>(scalar()) : fallback;
  try {
    if (!value) {
      value = job_->scope_.evaluate(scalar());
      job_->expressions_[path_] = scalar();
    }
  } catch (const ExpressionError& error) {
    return refuse(error.what());
  }
  if (!std::isfinite(*value)) return refuse(fmt::format("'{}' is not a finite number", scalar()));
  if (!rule.holds(*value)) return refuse(fmt::format("must be {}, not {}", rule.description, *value));
  record(*value);
  return *value;
}

std::optional<double> Entry::number_if_any() const {
  const std::string written = text();
  std::optional<double> value = parse_plain<double>(written);
  try {
    if (!value && !looks_like_a_date(written)) value = job_->scope_.evaluate(written);
  } catch (const ExpressionError&) {
    return std::nullopt;
  }
  if (!value || !std::isfinite(*value)) return std::nullopt;
  record(*value);
  return value;
}

std::vector<double> Entry::numbers(Rule rule) const {
  std::vector<double> values;
  for (const Entry& item : items()) values.push_back(item.number(rule));
  if (values.empty()) fail("the list is empty");
  return values;
}

Index Entry::count(Index least, std::optional<Index> fallback, Index most) const {
  if (job_->notes_ != nullptr)
    note({.kind = fmt::format("A whole number, at least {}.", least),
          .fallback = fallback ? Tree(*fallback) : Tree()});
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
  note({.kind = "A number, or an expression that may use x, y, z and t."});
  try {
    if (has_scalar()) return job_->scope_.compile(text());
  } catch (const ExpressionError& error) {
    complain(error.what());
  }
  return job_->scope_.compile("1");
}

std::size_t Entry::word(const Words& choices, const std::string& fallback) const {
  note({.words = choices, .is_choice = true, .fallback = fallback.empty() ? Tree() : Tree(fallback)});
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
