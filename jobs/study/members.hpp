// A study's members, as variations of its case.
#pragma once

#include "brink/study.hpp"
#include "io/config/document.hpp"
#include "jobs/recorder.hpp"

namespace brink::jobs {

/// The settings must outlive it.
ProblemFamily family_of(const io::Document& document, const StudySettings& settings);

/// The precision is the one that the device will use.
MemberKey member_key(const io::Document& document, const StudySettings& settings, Precision precision);

}  // namespace brink::jobs
