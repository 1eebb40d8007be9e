// Runs this folder's tests on every rank of an MPI job, as a user's program that owns MPI would.
#include <gtest/gtest.h>
#include <mpi.h>

#include "brink/communicator.hpp"

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const brink::Communicator outlives_mpi = brink::Communicator::world();
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return outlives_mpi.size() > 1 ? status : 1;
}
