#pragma once

#include "io/config/document.hpp"
#include "io/warn.hpp"
#include "jobs/study/study_block.hpp"

namespace brink::jobs {

/// A solid takes whole cells, so the members hardly see an input that moves it by only a few.
void warn_of_small_moves(const io::Document& document, const StudyPlan& plan, const Warn& warn);

}  // namespace brink::jobs
