// A stack machine that evaluates an expression of place and time on either device. Both round arithmetic
// alike, but their libraries' functions, such as sin and pow, can differ in the last digits.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "brink/field.hpp"
#include "platform/device/portable.hpp"

namespace brink {

/// Each takes its operands off the stack, and all but the jumps put one value on it.
enum class Operation {
  constant,
  load,
  jump,
  jump_if_zero,
  // Of one operand
  negate,
  abs,
  sign,
  floor,
  ceil,
  rint,
  sqrt,
  exp,
  log,
  log2,
  log10,
  erf,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  // Of two
  add,
  subtract,
  multiply,
  divide,
  pow,
  mod,
  atan2,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  both,
  either,
  // Of any number
  min,
  max,
  sum,
  mean,
};

struct Instruction {
  Operation operation = Operation::constant;
  /// The place on the stack to `load`, the instruction to jump to, or else the number of operands.
  int argument = 0;
  double value = 0;  ///< of a `constant`
};

/// Instructions in the memory of the device that runs them. The stack starts with x, y, z, t and any inputs,
/// and the result is on its top at the end.
struct ProgramView {
  static constexpr int time_place = 3;
  static constexpr int first_free_place = 4;
  static constexpr int stack_size = 32;

  const Instruction* instructions = nullptr;
  int count = 0;

  [[gnu::noinline]] BRINK_PORTABLE double operator()(const Point& at, double time,
                                                     const double* inputs = nullptr,
                                                     int input_count = 0) const {
    double stack[stack_size];
    for (int axis = 0; axis < 3; ++axis) stack[axis] = at[axis];
    stack[time_place] = time;
    int depth = first_free_place;
    for (int n = 0; n < input_count; ++n) stack[depth++] = inputs[n];
    for (int next = 0; next < count;) {
      const auto [operation, argument, value] = instructions[next++];
      if (operation == Operation::constant) {
        stack[depth++] = value;
      } else if (operation == Operation::load) {
        stack[depth++] = stack[argument];
      } else if (operation == Operation::jump) {
        next = argument;
      } else if (operation == Operation::jump_if_zero) {
        if (stack[--depth] == 0) next = argument;
      } else {
        depth -= argument - 1;
        stack[depth - 1] = result_of(operation, &stack[depth - 1], argument);
      }
    }
    return stack[depth - 1];
  }

 private:
  static BRINK_PORTABLE double result_of(Operation operation, const double* operands, int how_many) {
    if (operation < Operation::add) return of_one(operation, operands[0]);
    if (operation < Operation::min) return of_two(operation, operands[0], operands[1]);
    return of_many(operation, operands, how_many);
  }

  static BRINK_PORTABLE double truth(bool holds) { return holds ? 1 : 0; }

  static BRINK_PORTABLE double of_one(Operation operation, double x) {
    switch (operation) {
      case Operation::negate: return -x;
      case Operation::abs: return x >= 0 ? x : -x;  // keeps -0, as muParser does
      case Operation::sign: return truth(x > 0) - truth(x < 0);
      case Operation::rint: return std::nearbyint(x);
      case Operation::floor: return std::floor(x);
      case Operation::ceil: return std::ceil(x);
      case Operation::sqrt: return std::sqrt(x);
      case Operation::exp: return std::exp(x);
      case Operation::log: return std::log(x);
      case Operation::log2: return std::log2(x);
      case Operation::log10: return std::log10(x);
      case Operation::erf: return std::erf(x);
      case Operation::sin: return std::sin(x);
      case Operation::cos: return std::cos(x);
      case Operation::tan: return std::tan(x);
      case Operation::asin: return std::asin(x);
      case Operation::acos: return std::acos(x);
      case Operation::atan: return std::atan(x);
      case Operation::sinh: return std::sinh(x);
      case Operation::cosh: return std::cosh(x);
      case Operation::tanh: return std::tanh(x);
      case Operation::asinh: return std::asinh(x);
      case Operation::acosh: return std::acosh(x);
      case Operation::atanh: return std::atanh(x);
      default: return NAN;
    }
  }

  static BRINK_PORTABLE double of_two(Operation operation, double a, double b) {
    switch (operation) {
      case Operation::add: return a + b;
      case Operation::subtract: return a - b;
      case Operation::multiply: return a * b;
      case Operation::divide: return a / b;
      case Operation::pow: return std::pow(a, b);
      case Operation::mod: return a - unfused_product(b, std::floor(a / b));
      case Operation::atan2: return std::atan2(a, b);
      case Operation::less: return truth(a < b);
      case Operation::less_equal: return truth(a <= b);
      case Operation::greater: return truth(a > b);
      case Operation::greater_equal: return truth(a >= b);
      case Operation::equal: return truth(a == b);
      case Operation::not_equal: return truth(a != b);
      case Operation::both: return truth(a != 0 && b != 0);
      case Operation::either: return truth(a != 0 || b != 0);
      default: return NAN;
    }
  }

  /// As in muParser, min and max pass over a NaN unless it comes first.
  static BRINK_PORTABLE double of_many(Operation operation, const double* operands, int how_many) {
    if (operation == Operation::min || operation == Operation::max) {
      double extreme = operands[0];
      for (int n = 1; n < how_many; ++n)
        extreme = operation == Operation::min ? smaller(operands[n], extreme) : larger(operands[n], extreme);
      return extreme;
    }
    double sum = 0;
    for (int n = 0; n < how_many; ++n) sum += operands[n];
    return operation == Operation::mean ? sum / how_many : sum;
  }
};

/// Instructions on the host. They jump only forwards, and stay within the stack.
struct Program {
  std::vector<Instruction> instructions;

  static Program of_constant(double value) { return {{Instruction{.value = value}}}; }

  /// Its value, if that is the same at every place and time.
  [[nodiscard]] std::optional<double> constant() const {
    if (instructions.size() != 1 || instructions[0].operation != Operation::constant) return std::nullopt;
    return instructions[0].value;
  }
  /// Of a copy of its instructions, such as one in a Buffer.
  [[nodiscard]] ProgramView view(const Instruction* copy) const {
    return {copy, static_cast<int>(instructions.size())};
  }
  [[nodiscard]] double operator()(const Point& at, double time) const {
    return view(instructions.data())(at, time);
  }
};

}  // namespace brink
