#pragma once

#include <cstddef>

#include "platform/device/buffer.hpp"
#include "platform/device/portable.hpp"

namespace brink::solver {

/// Points into an array of either precision. It serves the loops that only move values or run seldom, so that
/// they are compiled once.
struct Numbers {
  void* first = nullptr;
  bool is_single = false;

  template <class Real>
  [[nodiscard]] BRINK_PORTABLE Real* as() const {
    return static_cast<Real*>(first);
  }
  [[nodiscard]] BRINK_PORTABLE bool exist() const { return first != nullptr; }
  [[nodiscard]] BRINK_PORTABLE Index bytes(Index count) const { return count * (is_single ? 4 : 8); }

  [[nodiscard]] BRINK_PORTABLE double operator[](Index n) const {
    return is_single ? static_cast<double>(as<float>()[n]) : as<double>()[n];
  }
  BRINK_PORTABLE void set(Index n, double value) const {
    if (is_single) {
      as<float>()[n] = static_cast<float>(value);
    } else {
      as<double>()[n] = value;
    }
  }
  [[nodiscard]] BRINK_PORTABLE Numbers operator+(Index n) const {
    return {as<std::byte>() + bytes(n), is_single};
  }
};

/// Owns such an array on a device.
class NumberBuffer {
 public:
  NumberBuffer() = default;
  NumberBuffer(Queue& queue, Index size, bool is_single)
      : bytes_(queue, Numbers{.is_single = is_single}.bytes(size)), is_single_(is_single) {}

  [[nodiscard]] Numbers data() const { return {bytes_.data(), is_single_}; }

 private:
  Buffer<std::byte> bytes_;
  bool is_single_ = false;
};

}  // namespace brink::solver
