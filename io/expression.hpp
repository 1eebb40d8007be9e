// The expressions of job files, evaluated by muParser.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "brink/field.hpp"

namespace brink::io {

/// A faulty expression. The catcher knows where it was written.
class ExpressionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An expression with all that it refers to. It no longer needs its scope.
struct Formula {
  std::map<std::string, double> constants;
  std::vector<std::pair<std::string, std::string>> definitions;  ///< each after those that it uses
  std::string text;
  std::string coordinate;  ///< one of x, y, z and t that it depends on; empty if none
  bool uses_time = false;

  /// Parsers cost far more to make than a boundary costs to evaluate, so copies of a formula share idle ones.
  struct Pool;
  std::shared_ptr<Pool> pool = make_pool();
  static std::shared_ptr<Pool> make_pool();

  /// Evaluates it at each of the field's cell centres.
  void operator()(Field& field, double time) const;
  /// Its values at time 0 at the points, whose first columns are x, y and z.
  [[nodiscard]] std::vector<double> at(const Table& points) const;
};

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

/// Letters, digits and underscores, not starting with a digit.
bool is_identifier(const std::string& name);

}  // namespace brink::io
