#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "io/expression/formula.hpp"

namespace brink::io {

/// The names that expressions may use, besides pi, x, y, z and t.
class Scope {
 public:
  /// The value is asked for on first use, so that numbers may refer to one another in any order.
  void add_number(const std::string& name, std::function<double()> value);
  void add_definition(const std::string& name, std::string text);

  Formula compile(const std::string& text);
  /// The value of an expression that does not depend on place or time.
  double evaluate(const std::string& text);

  [[nodiscard]] bool contains(const std::string& name) const;
  [[nodiscard]] bool was_used(const std::string& name) const { return used_.contains(name); }

 private:
  void collect(const std::string& text, Formula& formula);
  void collect_name(const std::string& name, Formula& formula);

  std::map<std::string, std::function<double()>> numbers_;
  std::map<std::string, std::string> definitions_;
  std::set<std::string> resolving_;
  std::set<std::string> used_;
};

}  // namespace brink::io
