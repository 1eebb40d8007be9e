#include "platform/stop_point.hpp"

#include <omp.h>

#include <utility>

namespace brink {
namespace {

thread_local const std::function<void()>* present_check = nullptr;

}  // namespace

StopCheck::StopCheck(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(present_check, &check_)) {}

StopCheck::~StopCheck() {
  present_check = outer_;
}

void stop_point() {
  if (present_check != nullptr && omp_get_level() == 0) (*present_check)();
}

}  // namespace brink
