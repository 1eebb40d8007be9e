#pragma once

#include "jobs/study/collected.hpp"
#include "study/analyse/sensitivity.hpp"

namespace brink::jobs {

/// Of one of the plan's scalars. Null if some member lacks it. Collective.
Tree scalar_summary(const Collected& collected, Index entry, Session& session);

/// For each input or group of them, its indices and their errors, which are null if they are withheld.
Tree sobol_summary(const study::Attribution& attribution);

/// The keys `low` and `high` of a chance, and with the events' frequency its own and the upper bound of that.
Tree range_summary(double chance, double low, double high, std::optional<double> frequency);

/// Null unless it is finite.
Tree number_or_null(double value);

}  // namespace brink::jobs
