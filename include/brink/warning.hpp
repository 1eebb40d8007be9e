#pragma once

#include <string>

namespace brink {

struct Warning {
  enum class Kind {
    other,
    unvalidated,
    // From here on, the stated confidence cannot be relied on.
    unfit_model,
    failed_members,
    few_members,
    unfinished_members,
    short_coverage,
    rising_loads,
    unknown_grid_error,
    no_convergence,
  };

  std::string text;
  Kind kind = Kind::other;

  /// Whether the result is unfit to act on.
  [[nodiscard]] bool is_grave() const { return kind >= Kind::unfit_model; }
  /// Whether it is the same for any limit of a study.
  [[nodiscard]] bool is_about_the_members() const {
    return kind == Kind::unvalidated || kind == Kind::failed_members || kind == Kind::few_members ||
           kind == Kind::unfinished_members;
  }
  operator const std::string&() const { return text; }  // NOLINT(google-explicit-constructor)
};

}  // namespace brink
