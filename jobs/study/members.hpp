// A study's members, as variations of its case.
#pragma once

#include "brink/study.hpp"
#include "io/config/document.hpp"
#include "io/config/job_reader.hpp"
#include "io/warn.hpp"
#include "jobs/recorder.hpp"

namespace brink::jobs {

/// Fails at one that the flow does not use, and warns of one that the limit uses.
void check_uncertain_parameters(io::JobReader& job, const io::Document& document,
                                const StudySettings& settings, const Warn& warn);

/// The settings must outlive it.
ProblemFamily family_of(const io::Document& document, const StudySettings& settings);

/// The precision is the one that the device will use.
MemberKey member_key(const io::Document& document, const std::vector<io::Path>& files,
                     const StudySettings& settings, Precision precision);

}  // namespace brink::jobs
