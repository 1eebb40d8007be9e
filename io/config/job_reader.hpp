// Reading a job file strictly. Every complaint names the file, the line and the key, and every value that is
// read, defaults included, is recorded as the job's resolved settings.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/config/document.hpp"
#include "io/config/entry.hpp"
#include "io/config/key_notes.hpp"
#include "io/expression/scope.hpp"

namespace brink::io {

/// One reading of a document. Its entries must not outlive it.
class JobReader {
 public:
  /// Any notes learn what is asked of each key.
  explicit JobReader(Document document, KeyNotes* notes = nullptr);
  JobReader(const JobReader&) = delete;
  JobReader& operator=(const JobReader&) = delete;

  Entry root();
  Entry operator[](const std::string& key) { return root()[key]; }
  [[nodiscard]] const Document& document() const { return document_; }
  Scope& scope() { return scope_; }
  /// Before any reading, gives a parameter a value in place of the document's.
  void give_value(const std::string& name, double value) { given_[name] = value; }
  [[nodiscard]] std::optional<double> given_value(const std::string& name) const {
    const auto found = given_.find(name);
    return found == given_.end() ? std::nullopt : std::optional(found->second);
  }
  /// The document's, or else its own.
  [[nodiscard]] Memo& memo() const { return *document_.memo; }
  [[nodiscard]] const Tree& resolved() const { return resolved_; }
  /// The same, but a number that depends on one of these names stays an expression, so that the settings
  /// still serve a command that varies them.
  [[nodiscard]] Tree resolved_while_varying(const Words& names);
  /// That it has read or named, with the side files of maps, each once, as absolute paths.
  [[nodiscard]] const std::vector<Path>& files() const { return files_; }
  void note_file(const Path& path);

  /// Reads one part of the job, and notes its problems. A faulty value is replaced by a stand-in, so that the
  /// others get checked too. Says whether that part is sound.
  bool attempt(const std::function<void()>& read);
  /// Throws an InputError that lists every problem so far, if there is one.
  void report_problems();

 private:
  friend class Entry;
  struct Problem {
    int line;
    std::string message;
  };

  static Tree& place_in(Tree& settings, const Words& path);
  void note(int line, const std::string& message);
  void note_repeated_keys(const Entry& entry);

  std::vector<Problem> problems_;
  std::vector<Words> misspelt_;  ///< the paths that unknown keys seem to mean
  bool is_attempting_ = false;
  bool has_stand_in_ = false;  ///< in the present attempt
  Document document_;
  KeyNotes* notes_;
  Scope scope_;
  std::map<std::string, double> given_;
  Tree resolved_ = Tree::map();
  std::map<Words, std::string> expressions_;  ///< that gave the resolved numbers at those paths
  std::vector<Path> files_;
  std::set<Path> known_files_;
};

}  // namespace brink::io
