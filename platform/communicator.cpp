#include "brink/communicator.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "platform/mpi_runtime.hpp"

namespace brink {
namespace {

bool started_by_launcher() {
  constexpr std::array variables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"};
  return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

MpiRuntime::MpiRuntime() : started_(started_by_launcher()) {
  int provided = 0;
  if (started_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

MpiRuntime::~MpiRuntime() {
  if (started_) MPI_Finalize();
}

Communicator Communicator::world() {
  Communicator world;
  int initialised = 0;
  MPI_Initialized(&initialised);
  if (initialised != 0) {
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size_);
  }
  return world;
}

int Communicator::max(int value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

}  // namespace brink
