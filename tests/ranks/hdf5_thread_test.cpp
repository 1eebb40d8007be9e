// HDF5 calls MPI once, as it starts, so this file's test must come before any other that uses it.
#include <gtest/gtest.h>
#include <mpi.h>

#include <set>
#include <thread>

#include "jobs.hpp"
#include "scratch.hpp"

namespace {

std::set<std::thread::id> callers;

}  // namespace

// MPI's profiling interface lets a program stand in for any of its functions.
// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function* copy, MPI_Comm_delete_attr_function* erase,
                                      int* key, void* state) {
  callers.insert(std::this_thread::get_id());
  return PMPI_Comm_create_keyval(copy, erase, key, state);
}

namespace brink::testing {
namespace {

TEST(SnapshotsOfOneRank, LeaveMpiToTheCallingThread) {
  const Scratch folder;
  ResultFolder out(folder / "out");
  out.save(wave_job().run({.device = Device::cpu, .folder = &out}));
  EXPECT_EQ(callers, std::set{std::this_thread::get_id()});
}

}  // namespace
}  // namespace brink::testing
