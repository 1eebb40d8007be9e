#include "study/analyse/member_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "brink/errors.hpp"
#include "study/inputs/parameter_space.hpp"

namespace brink::study {
namespace {

/// Empty if no member blew up.
std::string describe_failures(const std::vector<Member>& members, const StudySettings& settings) {
  const auto failed = [](const Member& member) { return !member.failure.empty(); };
  const auto first = std::ranges::find_if(members, failed);
  if (first == members.end()) return {};
  return fmt::format("{} of {} members blew up. In the first, {}, {}", std::ranges::count_if(members, failed),
                     members.size(), describe(*first, settings), first->failure);
}

}  // namespace

std::vector<Warning> check_members(const Ensemble& ensemble, const StudySettings& settings,
                                   const char* subject) {
  const std::vector<Member>& members = ensemble.members;
  const ParameterSpace space(settings);
  const auto [runs, which] = space.scarcest(ensemble.training_points());
  const std::string failures = describe_failures(members, settings);
  if (runs < space.fewest_runs_each()) throw NumericalError(failures);

  std::vector<Warning> warnings;
  if (!failures.empty())
    warnings.push_back(
        {fmt::format("{} are biased, because {}", subject, failures), Warning::Kind::failed_members});
  if (runs < space.usual_runs_each()) {
    warnings.push_back(
        {fmt::format("{} cannot be trusted: {} members{} are too few for this many uncertain inputs; use at "
                     "least {} runs",
                     subject, runs, which, space.usual_runs_each() * space.choices().combinations()),
         Warning::Kind::few_members});
  }
  const auto stopped = [](const Member& member) { return member.stopped_at.has_value(); };
  if (const auto first = std::ranges::find_if(members, stopped); first != members.end()) {
    warnings.push_back({fmt::format("{} are of an unfinished flow: max_steps stopped {} of {} members before "
                                    "the end, {} at time {:.6g}",
                                    subject, std::ranges::count_if(members, stopped), members.size(),
                                    describe(*first, settings), first->stopped_at.value_or(0)),
                        Warning::Kind::unfinished_members});
  }
  return warnings;
}

}  // namespace brink::study
