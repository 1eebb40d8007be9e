#pragma once

#include <string>

#include "io/files.hpp"
#include "io/spelling.hpp"
#include "io/yaml_tree.hpp"

namespace brink::io {

/// A job file's values, with any overrides applied.
struct Document {
  Path file;
  YamlNode root;
  Words overridden;  ///< the key paths that set() has had

  static constexpr double most_bytes = 2e6;

  static Document load(const Path& file);

  /// Applies "key.path=YAML".
  void set(const std::string& assignment);
};

}  // namespace brink::io
