#pragma once

#include <memory>

#include "platform/linalg/blas.hpp"

namespace brink::uq {

/// Two lines of work on one device. The factorisation's critical path takes the urgent one.
struct Streams {
  explicit Streams(Device device)
      : queue(make_queue(device)),
        urgent_queue(make_queue(device, Priority::urgent)),
        blas(make_blas(*queue)),
        urgent_blas(make_blas(*urgent_queue)) {}

  std::unique_ptr<Queue> queue;
  std::unique_ptr<Queue> urgent_queue;
  std::unique_ptr<Blas> blas;
  std::unique_ptr<Blas> urgent_blas;
};

}  // namespace brink::uq
