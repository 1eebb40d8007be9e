#include "results/commands.hpp"

namespace brink::results {

/// With the remark as a comment, the text is itself a job file.
void describe(const jobs::CheckFindings& /*findings*/, const Tree& summary, Text& text) {
  text.line("{}", to_json(summary["settings"]));
  text.line("# A valid {}. It needs about {:.3g} GB of memory on the {}, where {:.3g} GB is free.",
            summary["kind"].text(), summary["bytes_needed"].number() / 1e9,
            summary["device"] == "gpu" ? "GPU" : "CPU", summary["bytes_free"].number() / 1e9);
}

}  // namespace brink::results
