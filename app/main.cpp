#include <iostream>
#include <new>

#include "app/invocation.hpp"
#include "brink/communicator.hpp"
#include "brink/errors.hpp"
#include "platform/mpi_runtime.hpp"

namespace {

enum Status { success = 0, other_failure = 1, bad_input = 2, numerical_failure = 3 };

Status complain(const char* message, Status status) {
  std::cerr << "brink: error: " << message << '\n';
  return status;
}

Status execute(int argc, const char* const* argv, const brink::Communicator& world) {
  try {
    if (const auto options = brink::app::parse_command_line(argc, argv)) {
      brink::app::Invocation invocation(*options, world);
      options->command(invocation);
    }
    return success;
  } catch (const brink::InputError& error) {
    return complain(error.what(), bad_input);
  } catch (const brink::NumericalError& error) {
    return complain(error.what(), numerical_failure);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", other_failure);
  } catch (const std::exception& error) {
    return complain(error.what(), other_failure);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const brink::MpiRuntime mpi;
  const auto world = brink::Communicator::world();
  return world.max(world.is_root() ? execute(argc, argv, world) : success);
}
