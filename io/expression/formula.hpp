// The expressions of job files, evaluated by muParser.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "brink/field.hpp"
#include "io/spelling.hpp"
#include "platform/math/programmed_function.hpp"

namespace brink::io {

inline constexpr std::array coordinate_names{"x", "y", "z", "t"};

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
  Words inputs;  ///< names that get their values from over()

  /// Parsers cost far more to make than a boundary costs to evaluate, so copies of a formula share idle ones.
  struct Pool;
  std::shared_ptr<Pool> pool = make_pool();
  std::shared_ptr<Pool> zone_pool = make_pool();
  static std::shared_ptr<Pool> make_pool();

  /// Evaluates it at each of the field's cell centres.
  void operator()(Field& field, double time) const;
  /// Nothing if it is too deep for a program's stack.
  [[nodiscard]] std::optional<Program> program() const;
  /// Itself, in a form in which program_of() finds its program.
  [[nodiscard]] FieldFunction function() const;
  /// At time 0.
  [[nodiscard]] double at(const Point& place) const;
  /// Likewise at points whose first columns are x, y and z.
  [[nodiscard]] std::vector<double> at(const Table& points) const;
  /// A number for the signs of all that it computes on the way, at time 0. The two sides of a thin feature
  /// differ in it, as those of abs(x) < 0.001 do.
  [[nodiscard]] std::uint64_t zone_at(const Point& place) const;

  /// The same formula, with these of its constants as inputs.
  [[nodiscard]] Formula with_inputs(const Words& names) const;
  /// For `count` entries of a column for each input. A column of one value serves them all, and a NaN in any
  /// gives NaN. The points are needed only if it uses a coordinate.
  [[nodiscard]] std::vector<double> over(Index count, const std::vector<std::span<const double>>& columns,
                                         const Table& points) const;
};

/// The variables and constants that an expression uses. Throws ExpressionError if it cannot be read.
Words names_in(const std::string& written);

/// Letters, digits and underscores, not starting with a digit.
bool is_identifier(const std::string& name);

}  // namespace brink::io
