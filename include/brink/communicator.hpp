#pragma once

namespace brink {

/// The processes that share a computation. A default-constructed one has one rank and never calls MPI.
class Communicator {
 public:
  /// All ranks of the MPI job, or one rank if MPI has not been initialised.
  static Communicator world();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// The largest value on any rank. Collective.
  [[nodiscard]] int max(int value) const;

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace brink
