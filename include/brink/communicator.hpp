#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "brink/table.hpp"

namespace brink {

/// The processes that share a computation. A default-constructed one has one rank and never calls MPI.
/// All ranks must call a collective function, in the same order.
class Communicator {
 public:
  /// All ranks of the MPI job, or one rank if MPI has not been initialised. Collective.
  static Communicator world();
  /// The ranks of an MPI communicator, given as MPI_Comm_c2f(it). Brink works on a duplicate, so that its
  /// messages never meet the caller's. Collective.
  static Communicator from_handle(int handle);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  /// The same, among the ranks on this machine.
  [[nodiscard]] int node_rank() const { return node_rank_; }
  [[nodiscard]] int node_size() const { return node_size_; }
  /// For MPI_Comm_f2c, if there are several ranks.
  [[nodiscard]] int handle() const { return handle_; }

  // These are collective, and give every rank the result.
  void sum(std::span<double> values) const;
  void max(std::span<double> values) const;
  [[nodiscard]] double sum(double value) const;
  [[nodiscard]] double max(double value) const;
  [[nodiscard]] double min(double value) const { return -max(-value); }
  /// Every rank's values, in order of rank. All must give equally many.
  [[nodiscard]] std::vector<Index> gather(std::span<const Index> values) const;
  /// The same, where the ranks may give different numbers of values.
  [[nodiscard]] std::vector<double> concatenate(std::span<const double> values) const;

  struct Share {
    Index first = 0;
    Index count = 0;

    /// One of the nearly equal runs into which `total` items are cut.
    static Share of(Index total, Index part, Index parts) {
      const Index start = total * part / parts;
      return {.first = start, .count = total * (part + 1) / parts - start};
    }
  };
  /// This rank's part, when the ranks take nearly equal runs of `count` items in order.
  [[nodiscard]] Share share_of(Index count) const { return Share::of(count, rank_, size_); }

  /// The ranks that name the same group. Collective.
  [[nodiscard]] Communicator split(int group) const;

  /// Does work that may fail on some ranks only. If it does, all throw the lowest such rank's error, so that
  /// none is left waiting in a later collective call. Collective.
  void together(const std::function<void()>& work) const;
  /// The same, for work that only the root does.
  void on_root(const std::function<void()>& work) const;

 private:
  /// Takes over an MPI communicator that Brink has made.
  static Communicator adopt(int handle);

  int rank_ = 0;
  int size_ = 1;
  int node_rank_ = 0;
  int node_size_ = 1;
  int handle_ = 0;
  std::shared_ptr<void> owner_;  ///< frees the MPI communicator with the last copy
};

}  // namespace brink
