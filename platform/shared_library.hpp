#pragma once

#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace brink {

/// A library that is slow to load, and so is opened only when a job needs it. It stays open until the process
/// ends.
class SharedLibrary {
 public:
  /// The advice ends the message if the library or one of its routines is missing.
  SharedLibrary(const std::string& file, const char* advice) : SharedLibrary(std::vector{file}, advice) {}
  /// The first of the files that opens.
  SharedLibrary(const std::vector<std::string>& files, const char* advice) : advice_(advice) {
    for (auto file = files.begin(); file != files.end() && handle_ == nullptr; ++file)
      handle_ = dlopen(file->c_str(), RTLD_LAZY | RTLD_LOCAL);
    handle_ = checked(handle_);
  }

  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(checked(dlsym(handle_, symbol)));
  }

  /// Null if this release lacks it.
  template <class Function>
  Function* find_if_any(const char* symbol) const {
    return reinterpret_cast<Function*>(dlsym(handle_, symbol));
  }

 private:
  void* checked(void* found) const {
    if (found != nullptr) return found;
    throw std::runtime_error(fmt::format("{}; {}", dlerror(), advice_));
  }

  const char* advice_;
  void* handle_ = nullptr;
};

}  // namespace brink

/// Declares a member that points to a routine of the SharedLibrary `library`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define BRINK_ROUTINE(member, symbol) decltype(symbol)* member = library.find<decltype(symbol)>(#symbol)
#define BRINK_OPTIONAL_ROUTINE(member, symbol) \
  decltype(symbol)* member = library.find_if_any<decltype(symbol)>(#symbol)
// NOLINTEND(bugprone-macro-parentheses)
