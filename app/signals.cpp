#include "app/signals.hpp"

#include <atomic>
#include <csignal>

namespace brink::app {
namespace {

std::atomic<int> caught = 0;
static_assert(decltype(caught)::is_always_lock_free);

}  // namespace

void catch_stop_signals() {
  // The handler stays in place, because launchers often send a signal twice.
  struct sigaction action{};
  action.sa_handler = [](int number) { caught = number; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) sigaction(number, &action, nullptr);
}

int stop_signal() {
  return caught;
}

const char* signal_name(int number) {
  if (number == SIGTERM) return "SIGTERM";
  return number == SIGINT ? "SIGINT" : "SIGUSR1";
}

}  // namespace brink::app
