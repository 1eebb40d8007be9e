#pragma once

#include <memory>
#include <string>

#include "brink/tree.hpp"
#include "io/config/memo.hpp"
#include "io/config/yaml_tree.hpp"
#include "io/files.hpp"

namespace brink::io {

/// A job file's values, with any overrides applied.
struct Document {
  Path file;
  YamlNode root;
  bool was_loaded = false;  ///< from that file
  /// Copies share it. Files may change between two commands, so it must not outlast one.
  std::shared_ptr<Memo> memo;

  static constexpr double most_bytes = 5e7;

  static Document load(const Path& file);
  /// These two take the name of a file that need not exist.
  static Document parse(std::string_view yaml, const Path& file);
  static Document of(const Tree& settings, const Path& file);

  /// Applies "key.path=YAML", over any earlier value.
  void set(const std::string& assignment);
  void set(const std::string& keys, const Tree& value);
};

}  // namespace brink::io
