#pragma once

#include <optional>
#include <string>
#include <vector>

#include "brink/errors.hpp"
#include "brink/tree.hpp"
#include "io/config/yaml_tree.hpp"
#include "io/expression/formula.hpp"
#include "io/files.hpp"
#include "io/spelling.hpp"

namespace brink::io {

/// What a number must satisfy, besides being finite.
struct Rule {
  bool (*holds)(double);
  const char* description;
};

inline constexpr Rule any_number{[](double) { return true; }, "finite"};
inline constexpr Rule positive{[](double value) { return value > 0; }, "positive"};
inline constexpr Rule not_negative{[](double value) { return value >= 0; }, "zero or more"};

class JobReader;
struct KeyNotes;

/// A place in a job file, which may be absent. Reading an absent one fails, unless a default is given.
class Entry {
 public:
  static constexpr Index largest_count = 1'000'000'000;

  [[nodiscard]] bool present() const { return node_ != nullptr; }
  [[nodiscard]] bool is_map() const { return is(YamlNode::Kind::map); }
  [[nodiscard]] bool is_list() const { return is(YamlNode::Kind::list); }
  [[nodiscard]] bool is_word(std::string_view word) const;
  /// The same, for a word that is valid here and that no later choice lists.
  [[nodiscard]] bool is_special(const std::string& word) const;
  /// Whether it is absent or "auto", which leaves the choice to Brink.
  [[nodiscard]] bool is_auto() const;
  [[nodiscard]] bool is_from_command_line() const { return present() && node_->line == YamlNode::overridden; }
  [[nodiscard]] const std::string& key() const { return path_.back(); }

  Entry operator[](const std::string& key) const;
  /// Fails unless this is absent, or a map with none but these keys.
  void allow(const Words& keys) const;
  /// The same, for keys that the user has named elsewhere.
  void allow_names(const Words& keys) const;
  /// Complains of each of these keys that the map has.
  void refuse(const Words& keys, const std::string& reason) const;
  /// The one of these keys that the map has.
  [[nodiscard]] Entry one_of(const Words& keys) const;
  /// A map's entries; none if it is absent.
  [[nodiscard]] std::vector<Entry> members() const;
  /// A list's entries. A lone value counts as a list of one.
  [[nodiscard]] std::vector<Entry> items() const;

  // NOLINTBEGIN(modernize-use-nodiscard): a value is sometimes read only to check and record it.
  std::string text() const;
  /// Relative to the job file.
  Path file() const;
  /// The files that match a pattern with *, ? and [...], in order of name.
  std::vector<Path> files() const;
  bool flag(bool fallback) const;
  double number(Rule rule, std::optional<double> fallback = {}) const;
  /// For a value that may also be a word or a date.
  std::optional<double> number_if_any() const;
  std::vector<double> numbers(Rule rule) const;
  Index count(Index least, std::optional<Index> fallback = {}, Index most = largest_count) const;
  /// An expression of place and time.
  Formula formula() const;
  /// The position of the word among the choices.
  std::size_t word(const Words& choices, const std::string& fallback = {}) const;

  template <class Names, class Enum = decltype(Names::value_type::value)>
  Enum choice(const Names& names, std::optional<std::type_identity_t<Enum>> fallback = {}) const {
    return names[word(words_of(names), fallback ? name_of(names, *fallback) : "")].value;
  }
  // NOLINTEND(modernize-use-nodiscard)

  /// Puts a value that Brink chose into the resolved settings.
  void record(Tree value) const;

  [[noreturn]] void fail(const std::string& message) const;
  /// The same, except that within JobReader::attempt it only notes the problem, so that reading can go on.
  void complain(const std::string& message) const;
  /// Ends the present attempt if it has had a problem, before work that makes no sense on stand-in values.
  void stop_if_faulty() const;

  /// Does the work, and reports an InputError from it as this entry's.
  template <class Work>
  decltype(auto) blame(const Work& work) const {  // NOLINT(modernize-use-nodiscard): it may be void
    try {
      return work();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

 private:
  friend class JobReader;
  Entry(JobReader* job, const YamlNode* node, Words path, int line);

  [[nodiscard]] bool is(YamlNode::Kind kind) const { return present() && node_->kind == kind; }
  [[nodiscard]] Entry child(const YamlNode* node, const std::string& key) const;
  [[nodiscard]] const std::string& scalar() const;
  [[nodiscard]] Tree& resolved_place() const;
  void expect_map(const Words& keys = {}) const;
  void note(const KeyNotes& use) const;
  [[nodiscard]] std::string describe(const std::string& message) const;
  /// Complains unless it is a single value.
  [[nodiscard]] bool has_scalar() const;

  JobReader* job_;
  const YamlNode* node_;
  Words path_;
  int line_;
};

}  // namespace brink::io
