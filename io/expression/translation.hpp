// Turns muParser's bytecode into a program. That keeps whatever its optimiser did, and so its rounding.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "platform/math/program.hpp"

namespace mu {
class Parser;
}

namespace brink::io {

/// Evaluates the parsers in turn, and leaves each result on the stack for the later ones. All must come from
/// make_parser(), and have been evaluated. The variables are where they read x, y, z, t, any inputs and those
/// results. Nothing if the stack is too small, or a variable, function or token is unknown.
std::optional<Program> translate(std::span<const std::unique_ptr<mu::Parser>> parsers,
                                 std::span<const double* const> variables);

}  // namespace brink::io
