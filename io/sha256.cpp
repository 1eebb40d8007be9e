#include "io/sha256.hpp"

#include <fmt/ranges.h>
#include <nettle/sha2.h>

#include <array>

#include "platform/stop_point.hpp"

namespace brink::io {

Sha256::Sha256() : state_(std::make_shared<sha256_ctx>()) {
  sha256_init(state_.get());
}

Sha256 Sha256::of_file(const Path& path) {
  constexpr std::size_t part = 1 << 20;
  Sha256 digest;
  for (std::size_t offset = 0; offset == digest.bytes(); offset += part) {
    stop_point();
    digest.add(read_part(path, offset, part));
  }
  return digest;
}

void Sha256::add(std::string_view bytes) {
  sha256_update(state_.get(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  bytes_ += bytes.size();
}

void Sha256::add(std::span<const double> numbers) {
  add(std::string_view(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()));
}

std::string Sha256::finish() {
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(state_.get(), digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace brink::io
