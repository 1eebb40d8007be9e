// A GPU and the CPU at work on one batch of sites (Gramacy, Niemi and Weiss 2014, section 4.2).
#pragma once

#include "emulator/local_gp.hpp"

namespace brink::emulator {

/// Both must hold the same model. The sites go in rounds of growing size, and the rates that one round
/// measures split the next, so that both finish together.
SiteResults solve_with_helper(const LocalGp& main, const LocalGp& helper, const SiteRequest& request);

}  // namespace brink::emulator
