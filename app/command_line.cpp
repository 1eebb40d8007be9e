#include "app/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <array>

#include "app/commands/commands.hpp"
#include "app/names.hpp"
#include "brink/errors.hpp"
#include "platform/contains.hpp"

namespace brink::app {
namespace {

struct Command {
  const char* name;
  void (*function)(Invocation&);
  const char* description;
  bool uses_all_ranks = false;
};

constexpr std::array commands{
    Command{"run", run, "Solve a case", true},
    Command{"converge", converge, "Measure a case's order of accuracy against its exact solution", true},
    Command{"emulate", emulate, "Predict with a local Gaussian process", true},
    Command{"regions", regions, "Find confidence regions from observations or a field", true},
    Command{"coverage", coverage,
            "Repeat a synthetic regions experiment, and count how often the regions hold", true},
    Command{"study", study, "Run an ensemble, emulate it, find its regions and validate them", true},
    Command{"bench", benchmark, "Measure this machine's speed", true},
    Command{"check", check, "Validate a file, and print its resolved settings and the memory needed"},
};

void add_common_options(CLI::App& command, Options& options) {
  command.add_option("-o,--output", options.output, "Folder for the results [out/<file stem>/<command>]")
      ->type_name("DIR");
  command.add_option("--device", options.device, "Where to compute [auto]")
      ->check(CLI::IsMember({"auto", "cpu", "gpu"}));
  command.add_option("--threads", options.threads, "CPU threads of each rank [its share of the cores]")
      ->check(CLI::Range(1, 4096));
  command.add_flag("--quiet", options.quiet, "Show no progress");
}

void add_job_options(CLI::App& command, Options& options) {
  command.add_option("file", options.file, "The YAML case or job file")->required()->type_name("FILE");
  command.add_option("--set", options.assignments, "Override a value of the file; repeatable")
      ->type_name("KEY.PATH=YAML")
      ->allow_extra_args(false);
}

void add_bench_options(CLI::App& command, Options& options) {
  command.add_option("name", options.benchmark, "Which benchmark [all that suit]")
      ->check(CLI::IsMember(
          {"weno", "step", "overlap", "emulator", "tiles", "regions", "regions-full", "scaling"}));
  command.add_flag("--quick", options.quick, "Use tiny sizes, only to see that it runs");
}

void add_converge_options(CLI::App& command, Options& options) {
  const auto add_list = [&](const char* name, auto& values, const char* description) {
    return command.add_option(name, values, description)->delimiter(',')->allow_extra_args(false);
  };
  add_list("--cells", options.cells, "Cells along x, such as 16,32,64; other axes keep their ratio")
      ->required()
      ->check(CLI::Range(1, 1'000'000'000));
  add_list("--orders", options.orders, "WENO orders [the case's]")->check(CLI::IsMember({5, 7, 9}));
  add_list("--precisions", options.precisions, "Placements [the case's]")
      ->check(CLI::IsMember(io::words_of(precision_names), CLI::ignore_case));
  command.add_option("--field", options.field, "The field whose error is measured [rho]");
}

void refuse_unknown_command(const std::string& word) {
  const io::Words names = io::words_of(commands);
  if (word.starts_with('-') || contains(names, word)) return;
  throw InputError(fmt::format("unknown command '{}'; {}", word, io::suggest(word, names)));
}

}  // namespace

std::optional<Options> parse_command_line(int argc, const char* const* argv, bool may_print) {
  Options options;
  CLI::App program("Brink solves compressible flows, emulates them, and finds where they pass a limit.",
                   "brink");
  program.set_version_flag("--version", "brink " BRINK_VERSION);
  program.require_subcommand(1);
  for (const Command& command : commands) {
    CLI::App& parser = *program.add_subcommand(command.name, command.description);
    (command.function == benchmark ? add_bench_options : add_job_options)(parser, options);
    add_common_options(parser, options);
    if (command.function == converge) add_converge_options(parser, options);
    if (command.function == coverage) {
      parser
          .add_option("--tolerances", options.tolerances,
                      "Compare mixed precision at these with FP64, such as 1e-4,1e-8")
          ->delimiter(',')
          ->allow_extra_args(false)
          ->check(CLI::Range(1e-20, 1.0));
    }
    if (command.function == run) {
      parser.add_option("--restart", options.restart, "Go on from an HDF5 snapshot of this case")
          ->type_name("FILE");
    }
    parser.callback([&] {
      options.command_name = command.name;
      options.command = command.function;
      options.uses_all_ranks = command.uses_all_ranks;
    });
  }

  if (argc > 1) refuse_unknown_command(argv[1]);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (may_print) program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see brink --help", error.what()));
  }
  const io::Path stem = options.command == benchmark ? io::Path(options.benchmark) : options.file.stem();
  if (options.output.empty()) options.output = "out" / stem / options.command_name;
  return options;
}

}  // namespace brink::app
