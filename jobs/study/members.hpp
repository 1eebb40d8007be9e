// A study's members, as variations of its case.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "io/config/document.hpp"
#include "io/warn.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/recorder.hpp"

namespace brink::jobs {

/// Fails at one that the flow does not use, and warns of one that a limit's value uses.
void check_uncertain_parameters(io::JobReader& job, const io::Document& document, const StudyPlan& plan,
                                const Warn& warn);

class MemberCases {
 public:
  /// The document and the plan must outlive this. The files are those that the case reads.
  MemberCases(const io::Document& document, const std::vector<io::Path>& files, const StudyPlan& plan);

  /// It must not outlive this.
  ProblemFamily family();
  /// Of a member whose problem the family has made, in a study with scalars.
  [[nodiscard]] const Case& case_of(const Member& member) const { return made_.at(member.parameters); }

  // The precision is the one that the device will use.
  [[nodiscard]] MemberKey field_key(const std::string& field, Precision precision) const;
  [[nodiscard]] MemberKey summary_key(Precision precision) const;

 private:
  [[nodiscard]] MemberKey key_of(const std::string& variable, bool has_summary, Precision precision) const;

  const io::Document* document_;
  const StudyPlan* plan_;
  std::vector<io::Path> files_;
  std::string file_hashes_;
  std::map<std::vector<double>, Case> made_;
};

}  // namespace brink::jobs
