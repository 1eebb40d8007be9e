// What readers have asked of a job's keys, from which a JSON Schema follows.
#pragma once

#include <map>
#include <string>

#include "brink/tree.hpp"
#include "io/spelling.hpp"

namespace brink::io {

struct KeyNotes {
  Words keys;              ///< that a map here may have; none if users name them
  Words words;             ///< that mean something here
  bool is_choice = false;  ///< whether nothing but those does
  bool is_list = false;
  bool takes_other_keys = false;
  std::string kind;  ///< of value, as a phrase
  Tree fallback;
  bool fallback_varies = false;  ///< with the rest of the job
  std::map<std::string, KeyNotes> children;

  KeyNotes& at(const Words& path);
  void merge(const KeyNotes& other);

  /// It refuses unknown keys and choices. Types stay open, because a number may be an expression, and a lone
  /// value a list.
  [[nodiscard]] Tree schema() const;
};

}  // namespace brink::io
