#include "results/settings_text.hpp"

#include <fmt/ranges.h>

#include <vector>

namespace brink::results {
namespace {

constexpr std::size_t line_width = 110;

// NOLINTNEXTLINE(misc-no-recursion)
std::string laid_out(const std::string& label, const Tree& tree, const std::string& indent) {
  const bool is_map = tree.kind() == Tree::Kind::map;
  if (!is_map && tree.kind() != Tree::Kind::list) return label + to_json(tree);
  const std::string deeper = indent + "  ";
  std::vector<std::string> items(tree.size());
  for (Index n = 0; n < tree.size(); ++n)
    items[n] = laid_out(is_map ? to_json(Tree(tree.keys()[n])) + ": " : "", tree[n], deeper);
  const char open = is_map ? '{' : '[';
  const char close = is_map ? '}' : ']';
  std::string line = fmt::format("{}{}{}{}", label, open, fmt::join(items, ", "), close);
  if (indent.size() + line.size() < line_width) return line;
  const std::string between = ",\n" + deeper;
  return fmt::format("{}{}\n{}{}\n{}{}", label, open, deeper, fmt::join(items, between), indent, close);
}

}  // namespace

std::string settings_text(const Tree& settings) {
  return laid_out("", settings, "");
}

}  // namespace brink::results
