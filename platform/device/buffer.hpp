#pragma once

#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "brink/table.hpp"
#include "platform/device/queue.hpp"

namespace brink {

/// An array in a queue's memory, zeroed at first. It must not outlive the queue.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(Queue& queue, Index size)
      : memory_(size > 0 ? static_cast<T*>(queue.allocate(size * sizeof(T))) : nullptr, Release{&queue}),
        size_(size) {}
  Buffer(Queue& queue, std::span<const T> values) : Buffer(queue, std::ssize(values)) { write(values); }

  [[nodiscard]] T* data() const { return memory_.get(); }
  [[nodiscard]] Index size() const { return size_; }

  void write(std::span<const T> values, Index offset = 0) {
    if (!values.empty()) queue().copy(data() + offset, values.data(), values.size_bytes());
  }
  void read(std::span<T> values, Index offset = 0) const {
    if (!values.empty()) queue().copy(values.data(), data() + offset, values.size_bytes());
  }
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    read(values);
    return values;
  }

 private:
  struct Release {
    Queue* queue;
    void operator()(T* memory) const noexcept { queue->release(memory); }
  };

  [[nodiscard]] Queue& queue() const { return *memory_.get_deleter().queue; }

  std::unique_ptr<T, Release> memory_;
  Index size_ = 0;
};

}  // namespace brink
