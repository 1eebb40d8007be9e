#include <csignal>
#include <iostream>
#include <new>
#include <string>

#include "app/commands.hpp"
#include "app/mpi_runtime.hpp"
#include "brink/communicator.hpp"
#include "brink/errors.hpp"

namespace {

enum Status { success = 0, other_failure = 1, bad_input = 2, numerical_failure = 3 };

struct Ending {
  Status status = success;
  std::string message;
};

Ending run_program(int argc, const char* const* argv) {
  try {
    const auto world = brink::Communicator::world();
    const auto options = brink::app::parse_command_line(argc, argv, world.is_root());
    if (!options) return {};
    brink::app::MpiRuntime::require_all_ranks(world.size());
    brink::app::execute(*options, world);
    return {};
  } catch (const brink::InputError& error) {
    return {bad_input, error.what()};
  } catch (const brink::NumericalError& error) {
    return {numerical_failure, error.what()};
  } catch (const std::bad_alloc&) {
    return {other_failure, "out of memory"};
  } catch (const std::exception& error) {
    return {other_failure, error.what()};
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a quota on file sizes then fails a write, as a full disk does
  const brink::app::MpiRuntime mpi;
  const Ending ending = run_program(argc, argv);
  return mpi.conclude(ending.status, [&] { std::cerr << "brink: error: " + ending.message + '\n'; });
}
