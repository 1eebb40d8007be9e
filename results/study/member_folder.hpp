#pragma once

#include "brink/study.hpp"
#include "jobs/recorder.hpp"

namespace brink::results {

/// Keeps each member as an HDF5 file that `regions` and `emulate` can read. Its folder is named after all
/// that the members share, and the file after its own parameters, so a member of another case is never found.
class MemberFolder final : public MemberStore {
 public:
  MemberFolder(const io::Path& root, jobs::MemberKey key);

  /// Of its run on this grid, or if it is coarse and this is the first level, on the next.
  [[nodiscard]] io::Path path_of(const Member& member) const;

  std::optional<Field> load(Member& member) override;
  void save(const Member& member, const Field& field) override;

 private:
  [[nodiscard]] io::Path failure_path_of(const Member& member) const;

  jobs::MemberKey key_;
  io::Path folder_;
};

}  // namespace brink::results
