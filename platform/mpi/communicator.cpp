#include "brink/communicator.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <exception>
#include <new>
#include <numeric>
#include <string>

#include "brink/errors.hpp"

namespace brink {
namespace {

constexpr Index longest_message = Index{1} << 27;

void reduce(const Communicator& ranks, std::span<double> values, MPI_Op operation) {
  if (ranks.size() == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, operation,
                MPI_Comm_f2c(ranks.handle()));
}

bool mpi_is_running() {
  int initialised = 0;
  int finalised = 0;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  return initialised != 0 && finalised == 0;
}

/// A Communicator may outlive MPI, which has then freed everything.
void release(int handle) {
  if (!mpi_is_running()) return;
  MPI_Comm ranks = MPI_Comm_f2c(handle);
  MPI_Comm_free(&ranks);
}

/// An exception in a form that can be sent.
struct Failure {
  enum Kind { none, input, numerical, cancelled, other };
  int kind = none;
  std::string message;

  static Failure of(const std::exception_ptr& thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
      return {};
    } catch (const InputError& error) {
      return {input, error.what()};
    } catch (const NumericalError& error) {
      return {numerical, error.what()};
    } catch (const Cancelled&) {
      return {cancelled, {}};
    } catch (const std::bad_alloc&) {
      return {other, "out of memory"};
    } catch (const std::exception& error) {
      return {other, error.what()};
    } catch (...) {
      return {other, "another rank has failed"};
    }
  }

  void broadcast(int from, MPI_Comm ranks) {
    std::array header{kind, static_cast<int>(message.size())};
    MPI_Bcast(header.data(), header.size(), MPI_INT, from, ranks);
    kind = header[0];
    message.resize(header[1]);
    MPI_Bcast(message.data(), header[1], MPI_CHAR, from, ranks);
  }

  [[noreturn]] void raise() const {
    if (kind == input) throw InputError(message);
    if (kind == numerical) throw NumericalError(message);
    if (kind == cancelled) throw Cancelled();
    throw std::runtime_error(message);
  }
};

}  // namespace

Communicator Communicator::world() {
  return mpi_is_running() ? from_handle(MPI_Comm_c2f(MPI_COMM_WORLD)) : Communicator();
}

Communicator Communicator::from_handle(int handle) {
  if (!mpi_is_running()) throw InputError("a communicator needs MPI to be running; call MPI_Init first");
  if (MPI_Comm given = MPI_Comm_f2c(handle); given == MPI_COMM_NULL || given == MPI_Comm{})
    throw InputError("this is not the handle of an MPI communicator that this rank belongs to");
  MPI_Comm duplicate = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_Comm_f2c(handle), &duplicate);
  return adopt(MPI_Comm_c2f(duplicate));
}

Communicator Communicator::adopt(int handle) {
  Communicator result;
  result.handle_ = handle;
  result.owner_ = {nullptr, [handle](void*) { release(handle); }};
  MPI_Comm all = MPI_Comm_f2c(handle);
  MPI_Comm_rank(all, &result.rank_);
  MPI_Comm_size(all, &result.size_);

  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &result.node_rank_);
  MPI_Comm_size(node, &result.node_size_);
  MPI_Comm_free(&node);
  return result;
}

void Communicator::sum(std::span<double> values) const {
  reduce(*this, values, MPI_SUM);
}

void Communicator::max(std::span<double> values) const {
  reduce(*this, values, MPI_MAX);
}

double Communicator::sum(double value) const {
  sum({&value, 1});
  return value;
}

double Communicator::max(double value) const {
  max({&value, 1});
  return value;
}

std::vector<Index> Communicator::gather(std::span<const Index> values) const {
  if (size_ == 1) return {values.begin(), values.end()};
  std::vector<Index> all(size_ * values.size());
  const auto count = static_cast<int>(values.size());
  MPI_Allgather(values.data(), count, MPI_INT64_T, all.data(), count, MPI_INT64_T, MPI_Comm_f2c(handle_));
  return all;
}

std::vector<double> Communicator::concatenate(std::span<const double> values) const {
  if (size_ == 1) return {values.begin(), values.end()};
  const std::vector<Index> counts = gather(std::array{Index{std::ssize(values)}});
  std::vector<double> all(std::reduce(counts.begin(), counts.end()));
  Index first = 0;
  for (int from = 0; from < size_; first += counts[from++]) {
    if (from == rank_) std::ranges::copy(values, all.begin() + first);
    // MPI counts in an int, so a long run goes in pieces.
    for (Index done = 0; done < counts[from]; done += longest_message) {
      MPI_Bcast(&all[first + done], static_cast<int>(std::min(longest_message, counts[from] - done)),
                MPI_DOUBLE, from, MPI_Comm_f2c(handle_));
    }
  }
  return all;
}

Communicator Communicator::split(int group) const {
  if (size_ == 1) return *this;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(MPI_Comm_f2c(handle_), group, rank_, &part);
  return adopt(MPI_Comm_c2f(part));
}

void Communicator::together(const std::function<void()>& work) const {
  if (size_ == 1) {
    work();
    return;
  }
  std::exception_ptr thrown;
  try {
    work();
  } catch (...) {
    thrown = std::current_exception();
  }
  Failure failure = Failure::of(thrown);
  const auto first = static_cast<int>(min(failure.kind == Failure::none ? size_ : rank_));
  if (first == size_) return;
  failure.broadcast(first, MPI_Comm_f2c(handle_));
  if (first == rank_) std::rethrow_exception(thrown);  // with its own type, which the others cannot know
  failure.raise();
}

void Communicator::on_root(const std::function<void()>& work) const {
  together([&] {
    if (is_root()) work();
  });
}

}  // namespace brink
