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
  bool uses_all_ranks = false;
  io::Path file;
  io::Path output;
  std::string device = "auto";
  int threads = 0;  ///< 0 leaves it to OpenMP
  bool quiet = false;
  std::vector<std::string> assignments;

  io::Path restart;                ///< for run
  std::vector<double> tolerances;  ///< for coverage

  // For bench. No name stands for all that suit the device and the ranks.
  std::string benchmark;
  bool quick = false;

  // For converge. An empty list stands for the case's own value.
  std::vector<Index> cells;
  std::vector<int> orders;
  std::vector<std::string> precisions;
  std::string field = "rho";
};

/// Empty if only help or the version was asked for, which it prints if it may. Throws InputError for bad
/// arguments.
std::optional<Options> parse_command_line(int argc, const char* const* argv, bool may_print);

}  // namespace brink::app
