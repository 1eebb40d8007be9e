// Lets a FieldFunction carry a program, so that its user may evaluate it on a device instead.
#pragma once

#include <algorithm>

#include "brink/solver/problem.hpp"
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

/// Its value, if that is known to be the same at every place and time. An empty function is zero.
inline std::optional<double> constant_of(const FieldFunction& function) {
  if (!function) return 0;
  const Program* const program = program_of(function);
  return program != nullptr ? program->constant() : std::nullopt;
}

inline FieldFunction constant_function(double value) {
  return ProgrammedFunction{
      .on_host = [value](Field& field, double) { std::ranges::fill(field.values, value); },
      .program = Program::of_constant(value)};
}

}  // namespace brink
