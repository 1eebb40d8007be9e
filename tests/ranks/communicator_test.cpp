#include <gtest/gtest.h>
#include <mpi.h>

#include "platform/mpi/messages.hpp"

namespace brink::testing {
namespace {

TEST(Communicators, KeepTheirMessagesApartFromTheCallers) {
  const Communicator ranks = Communicator::from_handle(MPI_Comm_c2f(MPI_COMM_WORLD));
  const int next = (ranks.rank() + 1) % ranks.size();
  const int previous = (ranks.rank() + ranks.size() - 1) % ranks.size();
  // On one communicator, the caller's message would come first, and be taken for Brink's.
  const double callers = 1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(&callers, 1, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &request);
  const double brinks = 2;
  double received = 0;
  Messages messages(ranks);
  messages.send({&brinks, 1}, next, 0);
  messages.receive({&received, 1}, previous, 0);
  messages.wait();
  EXPECT_EQ(received, brinks);
  MPI_Recv(&received, 1, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, callers);
}

TEST(Communicators, OutliveTheCallersAndAreFreedWithTheirLastCopy) {
  MPI_Comm callers = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &callers);
  Communicator copy;
  int frees = 0;
  {
    const Communicator first = Communicator::from_handle(MPI_Comm_c2f(callers));
    MPI_Comm_free(&callers);
    int key = MPI_KEYVAL_INVALID;
    const auto count = [](MPI_Comm, int, void* counter, void*) {
      ++*static_cast<int*>(counter);
      return MPI_SUCCESS;
    };
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count, &key, nullptr);
    MPI_Comm_set_attr(MPI_Comm_f2c(first.handle()), key, &frees);
    copy = first;
  }
  EXPECT_EQ(copy.sum(1), copy.size());
  EXPECT_EQ(frees, 0);
  copy = {};
  EXPECT_EQ(frees, 1);
}

}  // namespace
}  // namespace brink::testing
