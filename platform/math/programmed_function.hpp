// Lets a FieldFunction carry a program, so that its user may evaluate it on a device instead.
#pragma once

#include <algorithm>

#include "brink/solver.hpp"
#include "platform/math/program.hpp"

namespace brink {

struct ProgrammedFunction {
  FieldFunction on_host;
  Program program;  ///< gives the same at each cell's centre

  void operator()(Field& field, double time) const { on_host(field, time); }
};

/// Null if the function is empty, or runs only on the host. It lives as long as the function.
inline const Program* program_of(const FieldFunction& function) {
  const auto* const programmed = function.target<ProgrammedFunction>();
  return programmed != nullptr ? &programmed->program : nullptr;
}

inline FieldFunction constant_function(double value) {
  return ProgrammedFunction{
      .on_host = [value](Field& field, double) { std::ranges::fill(field.values, value); },
      .program = Program::of_constant(value)};
}

}  // namespace brink
