#include "trees.hpp"

#include <nlohmann/json.hpp>

#include "io/decoding.hpp"

namespace brink::testing {
namespace {

Tree converted(const nlohmann::ordered_json& json) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<Index>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  Tree tree = json.is_array() ? Tree::list() : Tree::map();
  for (const auto& item : json.items()) {
    if (json.is_array()) {
      tree.push_back(converted(item.value()));
    } else {
      tree[item.key()] = converted(item.value());
    }
  }
  return tree;
}

}  // namespace

Tree read_json(const io::Path& path) {
  return converted(nlohmann::ordered_json::parse(io::read_text(path)));
}

}  // namespace brink::testing
