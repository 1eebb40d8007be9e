#pragma once

#include <optional>
#include <string>
#include <vector>

#include "brink/table.hpp"
#include "io/files.hpp"

namespace brink::app {

class Invocation;

struct Options {
  std::string command_name;
  void (*command)(Invocation&) = nullptr;
  io::Path file;
  io::Path output;
  std::string device = "auto";
  int threads = 0;  ///< 0 leaves it to OpenMP
  bool quiet = false;
  std::vector<std::string> assignments;

  // For converge. An empty list stands for the case's own value.
  std::vector<Index> cells;
  std::vector<int> orders;
  std::vector<std::string> precisions;
  std::string field = "rho";
};

/// Empty if it has only printed help or the version. Throws InputError for bad arguments.
std::optional<Options> parse_command_line(int argc, const char* const* argv);

}  // namespace brink::app
