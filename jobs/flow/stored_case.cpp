#include "jobs/flow/stored_case.hpp"

#include "io/config/yaml_tree.hpp"

namespace brink::jobs {
namespace {

void flatten(const io::YamlNode& node, const std::string& key,
             FlowSettings& settings) {  // NOLINT(misc-no-recursion)
  if (node.kind == io::YamlNode::Kind::scalar) {
    std::string& value = settings[key];
    value += (value.empty() ? "" : ", ") + node.text;
  }
  for (const io::YamlNode& child : node.children)
    flatten(child, node.kind == io::YamlNode::Kind::map ? key + '.' + child.key : key, settings);
}

}  // namespace

FlowSettings flow_settings(const std::string& resolved_case, const std::string& origin) {
  const io::YamlNode root = io::parse_yaml(resolved_case, origin);
  FlowSettings settings;
  for (const char* const key : {"define", "crs", "gas", "gases", "tracers", "ambient", "boundaries", "solids",
                                "initial", "sources", "scheme", "time"}) {
    if (const io::YamlNode* const block = root.find(key)) flatten(*block, key, settings);
  }
  // Files from before these keys existed have what is now their default.
  settings.insert({{"scheme.preset", "paper"}, {"scheme.splitting", "global"}, {"scheme.hybrid", "false"}});
  settings.erase("time.end");
  settings.erase("time.max_steps");
  return settings;
}

std::string value_in(const FlowSettings& settings, const std::string& key) {
  const auto found = settings.find(key);
  return found != settings.end() ? found->second : "absent";
}

}  // namespace brink::jobs
