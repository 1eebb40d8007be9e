#include "results/commands.hpp"

namespace brink::results {

void describe(const jobs::RunFindings& findings, const Tree& summary, Text& text) {
  text.line("Reached time {:g} in {} steps, at {:.3g} ns per cell and stage.", findings.last.time,
            findings.last.step, summary["ns_per_cell_stage"].number());
  for (const std::string& name : summary["errors"].keys()) {
    const Tree& error = summary["errors"][name];
    text.line("Error in {}: L1 {:.4e}, L2 {:.4e}, maximum {:.4e}", name, error["l1"].number(),
              error["l2"].number(), error["linf"].number());
  }
}

}  // namespace brink::results
