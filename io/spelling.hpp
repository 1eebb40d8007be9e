#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace brink::io {

using Words = std::vector<std::string>;

std::string lowercase(std::string_view text);

/// The choice that the fewest edits reach, ignoring case. There must be one.
std::string nearest(std::string_view word, const Words& choices);

/// "did you mean 'order'? (valid: order, precision)", to end a message about a word that is not a choice.
std::string suggest(std::string_view word, const Words& choices);

}  // namespace brink::io
