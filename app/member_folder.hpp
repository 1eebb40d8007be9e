#pragma once

#include "brink/study.hpp"
#include "io/job.hpp"

namespace brink::app {

/// A case without the blocks that members do not use.
io::Document member_case(io::Document document);

/// Keeps each member as an HDF5 file that `regions` and `emulate` can read. Its folder is named after all
/// that the members share, and the file after its own parameters, so a member of another case is never found.
class MemberFolder final : public MemberStore {
 public:
  /// The problem is the nominal one, as the device will solve it.
  MemberFolder(const io::Path& root, const io::Document& document, const Problem& problem,
               const StudySettings& settings);

  [[nodiscard]] io::Path path_of(const Member& member) const;

  std::optional<Field> load(Member& member) override;
  void save(const Member& member, const Field& field) override;

 private:
  [[nodiscard]] io::Path failure_path_of(const Member& member) const;

  const StudySettings* settings_;
  std::string variable_;
  std::string shared_;  ///< what the members share, as text
  io::Path folder_;
};

}  // namespace brink::app
