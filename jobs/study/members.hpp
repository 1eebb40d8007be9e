// A study's members, as variations of its case.
#pragma once

#include <mutex>
#include <vector>

#include "io/config/document.hpp"
#include "io/warn.hpp"
#include "jobs/flow/case_file.hpp"
#include "jobs/recorder.hpp"

namespace brink::jobs {

/// Fails at one that the flow does not use, and warns of one that a limit's value uses.
void check_uncertain_parameters(io::JobReader& job, const io::Document& document, const StudyPlan& plan,
                                const Warn& warn);

/// A case as a function of its uncertain parameters. Solids that depend on none are the nominal case's own.
class MemberCases {
 public:
  /// The arguments must outlive this.
  MemberCases(const io::Document& document, const Case& nominal, const StudyPlan& plan);

  /// Any thread may call it.
  [[nodiscard]] Case case_at(std::span<const double> values) const;
  /// It must not outlive this.
  [[nodiscard]] ProblemFamily family() const;
  [[nodiscard]] bool solids_vary() const { return solids_vary_; }

  // The precision is the one that the device will use.
  [[nodiscard]] MemberKey field_key(const std::string& field, Precision precision) const;
  [[nodiscard]] MemberKey summary_key(Precision precision) const;

 private:
  [[nodiscard]] MemberKey key_of(const std::string& variable, bool has_summary, Precision precision) const;

  const io::Document* document_;
  const Case* nominal_;
  const StudyPlan* plan_;
  io::Document of_members_;
  bool solids_vary_ = false;
  mutable std::optional<std::string> file_hashes_;
  mutable std::mutex one_at_a_time_;
};

}  // namespace brink::jobs
