// The resolved case that each snapshot holds.
#pragma once

#include <map>
#include <string>

namespace brink::jobs {

/// Values as text, under keys such as "scheme.order".
using FlowSettings = std::map<std::string, std::string>;

/// Those of its settings that shape the flow, without the parameters and the time at which it ends.
FlowSettings flow_settings(const std::string& resolved_case, const std::string& origin);

/// The value, or "absent".
std::string value_in(const FlowSettings& settings, const std::string& key);

}  // namespace brink::jobs
