#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/files.hpp"

struct sha256_ctx;  // NOLINT(readability-identifier-naming): Nettle's

namespace brink::io {

/// The checksum that `sha256sum` prints.
class Sha256 {
 public:
  Sha256();
  static Sha256 of_file(const Path& path);

  void add(std::string_view bytes);
  void add(std::span<const double> numbers);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// In hexadecimal. Nothing can be added afterwards.
  std::string finish();

 private:
  std::shared_ptr<sha256_ctx> state_;
  std::size_t bytes_ = 0;
};

}  // namespace brink::io
