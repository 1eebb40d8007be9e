#pragma once

#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace brink {

/// A library that is slow to load, and so is opened only when a job needs it. It stays open until the process
/// ends.
class SharedLibrary {
 public:
  /// The advice ends the message if the library or one of its routines is missing.
  SharedLibrary(const std::string& file, const char* advice)
      : advice_(advice), handle_(checked(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL))) {}

  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(checked(dlsym(handle_, symbol)));
  }

 private:
  void* checked(void* found) const {
    if (found != nullptr) return found;
    throw std::runtime_error(fmt::format("{}; {}", dlerror(), advice_));
  }

  const char* advice_;
  void* handle_;
};

}  // namespace brink

/// Declares a member that points to a routine of the SharedLibrary `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are names.
#define BRINK_ROUTINE(member, symbol) decltype(symbol)* member = library.find<decltype(symbol)>(#symbol)
