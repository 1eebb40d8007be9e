#include <algorithm>

#include "results/commands.hpp"

namespace brink::results {
namespace {

std::string to_word(const bench::Cell& cell) {
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("{:.4g}", *number);
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, cell);
}

}  // namespace

void describe(const jobs::BenchmarkFindings& findings, const Tree& /*summary*/, Text& text) {
  for (const bench::Result& table : findings.tables) {
    std::vector<io::Words> rows{table.columns};
    for (const auto& row : table.rows)
      std::ranges::transform(row, std::back_inserter(rows.emplace_back()), to_word);
    text.line("{}", table.caption);
    text.table(rows);
    text.line("");
  }
}

}  // namespace brink::results
