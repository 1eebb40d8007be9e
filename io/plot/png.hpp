#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace brink::io {

/// A picture as a data: URL. The pixels are red, green and blue bytes, bottom row first.
std::string png_url(int width, int height, std::span<const std::uint8_t> pixels);

}  // namespace brink::io
