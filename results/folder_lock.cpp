#include "results/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "platform/require.hpp"

namespace brink::results {
namespace {

bool is_file_at(int descriptor, const io::Path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

FolderLock::FolderLock(const io::Path& folder, const Warn& warn) : path_(folder / ".brink.lock") {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  while (!error) {
    descriptor_ = open(path_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
      error.assign(errno, std::generic_category());
      break;
    }
    const int refusal = flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    if (refusal != 0 && refusal != EWOULDBLOCK) {
      warn(fmt::format("the file system of {} has no locks, so see that no other command writes there",
                       folder.string()));
      return;
    }
    if (refusal == 0 && is_file_at(descriptor_, path_))
      return;  // or else its last holder has just removed it
    close(descriptor_);
    require(refusal == 0, "another command is writing to {}; wait for it to end, or choose another folder",
            folder.string());
  }
  throw std::runtime_error(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
}

FolderLock::~FolderLock() {
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace brink::results
