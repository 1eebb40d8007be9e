#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "brink/execution.hpp"

struct CUstream_st;

namespace brink {

/// A device's memory and an ordered line of work on it: a CUDA stream, or the calling CPU thread.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  [[nodiscard]] virtual Device device() const = 0;
  [[nodiscard]] virtual CUstream_st* stream() const = 0;

  /// Zeroed memory.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// Copies between any two of host and device, after all earlier work, and returns when done.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  /// Host memory that the device's loops can read and write too.
  virtual std::shared_ptr<void> allocate_staging(std::size_t bytes) = 0;
  /// Returns when all queued work is done.
  virtual void wait() = 0;
  /// Holds back this queue's later work until the other's present work is done.
  virtual void follow(Queue& other) = 0;
  /// A function that queues the same as `work`, which must only queue. On a GPU it is one launch of a graph.
  virtual std::function<void()> record(const std::function<void()>& work) = 0;
};

/// Calls each with its queue, so that a GPU can do both at once. They come after the main queue's present
/// work, and before its later work.
template <class Aside, class Work>
void at_once(Queue& side, const Aside& aside, Queue& main, const Work& work) {
  side.follow(main);
  aside(side);
  work(main);
  main.follow(side);
}

/// An urgent queue's work overtakes that of the others.
enum class Priority { normal, urgent };

std::unique_ptr<Queue> make_queue(Device device, Priority priority = Priority::normal);

}  // namespace brink
