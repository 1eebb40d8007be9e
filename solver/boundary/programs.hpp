#pragma once

#include <vector>

#include "platform/device/buffer.hpp"
#include "platform/math/programmed_function.hpp"

namespace brink::solver {

/// An empty function is zero.
inline bool has_program(const FieldFunction& function) {
  return !function || program_of(function) != nullptr;
}

/// Keeps programs on a device, whose queue must outlive this.
class Programs {
 public:
  explicit Programs(Queue& queue) : queue_(&queue) {}

  /// The function must have one.
  ProgramView add(const FieldFunction& function) {
    const Program program = function ? *program_of(function) : Program::of_constant(0);
    return program.view(copies_.emplace_back(*queue_, program.instructions).data());
  }

 private:
  Queue* queue_;
  std::vector<Buffer<Instruction>> copies_;
};

}  // namespace brink::solver
